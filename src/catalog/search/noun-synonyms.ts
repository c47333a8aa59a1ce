/** Synonyms of resources and their attributes, in the format that `synonyms.ts` describes. */
export const NOUN_SYNONYMS = `
issue ticket bug incident problem
task todo job item
pull-request pr merge-request mr
repository repo project codebase
directory folder dir
document doc page article note
documentation docs manual guide reference
user person member account someone colleague teammate employee who
me my myself current-user self whoami who-am-i authenticated
team group
organization org company workspace tenant
customer client contact
message chat dm text
channel room chat conversation
thread discussion conversation
email mail inbox
email mail > message
comment remark note feedback
label tag category
event meeting appointment
calendar schedule agenda
database db sql
table sheet spreadsheet dataset
sheet worksheet spreadsheet workbook
row record entry item
column field property attribute
schema structure definition
image picture photo img icon graphic
screenshot capture picture
video recording
chart graph plot diagram
website site web webpage page internet online
url link address uri
dialog popup modal
keyboard key keystroke
error failure exception crash fail broken
log output console
history log past previous
latest recent newest last
status state health progress
status done finished ready
current now active running
detail info information metadata
content body text
config configuration setting preference option
environment env
variable var parameter param
secret credential token password key
permission access role privilege right
vulnerability cve
recommendation advice advisory suggestion
symbol function method class
dependency package library module
version release revision
workflow pipeline ci build flow automation
performance speed slow latency profile
metric statistic stats analytics usage
notification alert reminder
relation relationship link connection
code source script
javascript js
typescript ts
kubernetes k8s
application app
multiple many several batch bulk
cost price billing
discount promotion coupon
invoice bill
payment pay charge transaction
transaction tx txs
location place address where
time date when
id identifier
regex regular-expression pattern
traffic bandwidth
placeholder dummy
attachment file
reference usage caller
owner ownership own
stale outdated obsolete
unused dead orphaned
parent ancestor
issue ticket > case task work-item
story epic backlog > issue work-item
outage > incident
subtask sub-task > sub-issue child
sprint iteration cycle
milestone > release
board kanban
card > item task issue
deadline due-date due
priority severity urgency
step stage activity
on-call oncall rota rotation shift
people coworker staff > user member
collaborator contributor member participant attendee
author creator owner
who > member collaborator author owner
profile > user account
company business organization firm
vendor supplier manufacturer
lead prospect contact
deal opportunity
employee > people prospect contact
candidate applicant
subscriber audience recipient
newsletter > campaign email
product item sku
stock inventory
cart basket
shipment shipping delivery
subscription plan
receipt > invoice
expense spend cost
revenue income earnings sales
money funds > balance payment
balance holdings portfolio position
price quote worth value rate
stock share equity ticker
currency forex fx exchange-rate
crypto cryptocurrency coin token
wallet > address account
bitcoin btc
ethereum eth
blockchain chain
candle candlestick ohlc ohlcv
fee gas
weather forecast temperature
rain snow wind humidity > weather forecast
directions route itinerary
coordinates geocode latitude longitude
nearby near > place location
restaurant cafe shop > place business
hotel accommodation lodging rental
booking reservation
availability free busy slot
timezone time-zone
phone telephone
sms text-message
news headline > article web-search
paper publication article preprint
citation reference
post article blog
wiki kb knowledge-base
faq tutorial readme help > documentation docs guide
example sample snippet demo
template boilerplate
paragraph section heading > block content
slide presentation deck
excel xlsx csv > spreadsheet workbook sheet
cell range
markdown md
audio sound voice speech
song track music
movie film
clip > video
png jpg jpeg gif svg > image
mockup wireframe > design
asset > image file resource
screen > screenshot page
tab > page
viewport window > page browser resize
dropdown > select option
button > element click
textbox > input field
alert prompt > dialog
xhr ajax http traffic api-call > network request
endpoint route api
webhook hook callback
css style
a11y accessibility
dom html > snapshot element
disk filesystem > file
big large largest biggest > size
tree hierarchy structure outline
nested child children
content > children
postgres postgresql mysql sqlite mariadb > database sql
select-statement statement > sql query
collection table index
document record
column field > schema
embedding vector
semantic similar related
ttl expire expiration expiry
cache > key
queue topic
bucket > storage
blob object file
server host machine node instance vm
container pod
replica > scale
lambda serverless > function
cluster > kubernetes
svc service
ns namespace
cpu ram memory > resource usage metric
quota limit
subnet cidr ip-range vlan
domain dns hostname zone
certificate cert ssl tls
firewall security-group
shell terminal command bash cli
process pid
cron > schedule
run execution job
history > run execution commit
audit-log audit-trail > event activity
changelog release-notes > release version
git-log > commit
change diff patch
stacktrace stack-trace traceback backtrace
trace span
alert alarm monitor
warning > alert error issue
uptime alive liveness > health status
flag feature-flag toggle
experiment ab-test
coverage > test
linter > lint
vuln vulnerable exploit > vulnerability cve security
malware threat malicious virus
fix remediation mitigation patch workaround
leak exposed > secret
policy rule
api-key > token credential
oauth sso > auth authorization
fact knowledge > memory observation
llm ai model
dashboard report
trend trending popular top
insight analytics analysis
available supported
pending queued waiting
historical history over-time
small tiny mini
entire whole full complete
admin administrator
arg argument parameter
attr attribute
prop property
desc description
dep dependency
lib library
pkg package
msg message
func fn function
spec specification
prod production
dev development
perf performance
py python
ms microsoft
gh github
aws amazon
gcp google-cloud
largest biggest highest greatest maximum max top most
smallest lowest minimum min least fewest
best leading > top rank
hot viral > trending popular
nearest closest nearby
first earliest oldest
current > latest
past old earlier > historical history
upcoming next future scheduled
average avg mean
percent percentage ratio
size length
count number > length size
sqrt > square-root
equation formula expression function
matrix tensor array
list array
dictionary dict map hash
string text
timestamp > time date
duration > time
daily day
monthly month
yearly annual year
coordinates > position
location position
title heading header
title > name
caption alt-text > description
attribute trait characteristic
attribute > field
name identifier slug
kind type
keyword term phrase
keyword > search query
word > text
docx > word document
pdf > document
sdk > client library
spec > schema document
endpoint > operation
signature prototype
asm assembly disassembly
bytecode > code
socket port > network connection
connection session
frame iframe
form > input field
website site > url
ad advert advertisement
ad > campaign
researcher scientist writer publisher > author developer
academic scholarly literature research > paper
venue conference journal
score > result rating
review rating feedback
reward payout earnings
holder > owner account
held owned > owner balance
network chain
sector genre > category
category > type
similar alternative competitor related
sentiment mood
volume > activity
device phone emulator simulator
course class
assignment homework
student learner
grade mark score
game match
player > user account
friend > contact
conversation > message
unread > message notification
draft > message
spam junk
trash bin > delete
vacation out-of-office auto-reply
signature > sign
password passphrase
random > generate
checksum digest hash
uuid guid
color colour fill
font typeface
margin padding spacing
shape rectangle circle
layer > node element
component widget
theme > style
plugin extension addon
plugin > package
license licence
download > install
outdated > update version
deprecated > outdated
docs > document
cheat-sheet > guide reference
temporary temp ephemeral
overview summary
statistic > summary
result output outcome
result response
problem > error
up > health
throughput > performance
disk > storage
os operating-system
hardware > system
param > argument
doc > documentation
pic > image
num > number
qty quantity amount
addr address
acct account
auth > authorization
ctx context
idx index
tbl table
col column
cmd command
proc > process
img > image
gui ui interface`;
