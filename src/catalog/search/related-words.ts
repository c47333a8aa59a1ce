/**
 * Each line has a word that tool authors use, then the words that users type for it.
 * A language model wrote the lists without seeing any evaluation query.
 */
export const RELATED_WORDS = `
abi contract-interface
abort bail-out interrupt cancel
abstract synopsis summary
abuse harassment misuse spam
accept approve agree confirm acceptance allow
access permission authorization privilege rights accessible grant
accessibility a11y accessible wcag aria screen-reader
account acct profile user login tenant membership
accuracy precision correctness
achievement trophy badge unlock
acknowledge ack
across throughout cross among spanning
action operation activity command task act
active enabled running current live ongoing activate activity
activity event action history feed audit-log workout
actor performer actress cast agent
actual real true realized effective
ad advert advertisement sponsored ppc commercial
add create insert append attach include put addition plus
addon add-on plugin extension plug-in add-in module
address addr location street postal ip postcode
adjacent neighboring neighbouring next-to
adjust tweak change modify tune adjustment alter
admin administrator superuser sysadmin
adset ad-group ad-set
advance sophisticated complex expert adv proceed forward
adverse side-effect
affiliate referral partner commission
affiliation institution university
after since later following subsequent
against versus vs
age how-old years-old old
agenda schedule day-plan talking-points
agent bot assistant ai worker subagent agentic representative
aggregate aggregation sum total group-by rollup combine summarize average
air aqi atmosphere atmospheric aerial smog pollution pm25
airdrop giveaway token-drop
airline carrier airways
airport airfield aerodrome iata icao
alarm siren wake-up
album lp ep discography
alert alarm notification warning notify incident warn
alias nickname aka alternate-name
align justify center line-up
all every entire everything whole each
allergen allergy intolerance
allow permit enable grant authorize whitelist allowlist permission
allowance token-approval spending-limit
alt alt-text image-description
amortization repayment-schedule installments emi
amount quantity sum total how-much value amt
analytics statistics stats metrics insights analysis analyze reporting
analyze analysis analyse examine evaluate assess inspect analyzer analytics study
animation animate motion tween keyframe
anime manga japanese-animation cartoon
annotate annotation comment label markup highlight tag
anomaly outlier spike unusual abnormal irregular
anonymize deidentify de-identify pseudonymize
another other different additional second
answer reply response respond solution
api endpoint rest graphql web-service
app application program software webapp apk ipa aab
append add concatenate concat attach extend push tack-on
application app program software apply applicant
apply use enforce application execute put-into-effect
appointment appt booking visit
approve approval accept authorize sign-off confirm allow ok lgtm greenlight okay
archive zip tar compress archival backup shelve tarball put-away retire
area region zone district neighborhood vicinity territory room
argument arg parameter param argv input
arrival arriving landing eta
article post story paper blog news publication
artifact artefact build-output binary package deliverable
artist musician singer band performer painter
ascending asc oldest-first low-high increasing
ask question query inquire request enquire
aspect aspect-ratio proportions
assert expect verify
assess evaluate assessment appraise rate gauge grade
asset resource file media holding token security image
assign assignment assignee allocate delegate reassign give appoint
assignee assigned-to assign owner responsible
assignment homework coursework
assistant bot chatbot agent ai helper
associated related linked connected attached corresponding association
ast syntax-tree parse-tree
asteroid neo space-rock
async asynchronous non-blocking background
attach attachment upload link connect mount enclose
attachment attached-file enclosure
attempt try retry tries trial
attendance roll-call absences
attendee guest invitee participant
attraction sightseeing landmark sights
attribute property field attr characteristic trait attribution
attribution utm touchpoint
auction bidding
audience mailing-list recipients subscribers
audio sound mp3 wav voice music recording speech flac ogg m4a aac
audit review inspection compliance inspect activity-log auditor audit-trail who-did
auth authentication authorization login sign-in authenticate oauth credentials sso
authenticate login log-in sign-in signin auth authentication authorize
author writer creator poster byline contributor authorship
auto automatic automatically automated
automate automation automatic automatically auto script
automatic auto automatically automate automation unattended
automation routine
autoreply ooo vacation-responder auto-reply autoresponder
autoscaling auto-scale hpa asg elastic-scaling
availability free-busy freebusy free-time open-slots busy
available availability free vacant unoccupied in-stock usable
avatar profile-picture pfp profile-photo userpic
back previous backward return behind go-back
backfill reprocess catch-up
background backdrop wallpaper bg async daemon
backlinks inbound-links incoming-links referring-domains back-links linked-mentions
backlog icebox unscheduled
backtest back-test historical-simulation
backup back-up snapshot copy archive dump bak safety-copy
baggage luggage suitcase
balance funds money credit remaining holdings amount
balancer lb load-balancing
ban kick blacklist boot
bank financial-institution lender checking savings credit-union
banner header cover-image hero-image ad notice
barcode upc ean gtin
base database db baseline basis foundation radix
baseline reference-point benchmark
basic simple essential minimal fundamental elementary
batch bulk multiple mass many multi at-once
battery charge-level charging
bbox bounding-box extent bounds
before prior earlier previous preceding until
belong owned member-of part-of associated
benchmark bench load-test stress-test
best top optimal greatest top-rated ideal recommended
beta prerelease pre-release early-access
bevel chamfer fillet round-edges
bid cpc cpm
bill invoice charge payable statement legislation
billing charges spend invoices bill
binary executable exe elf dll
bio about-me
birthday dob birthdate bday
bitcoin btc crypto cryptocurrency satoshi sats
blacklist blocklist denylist
blame annotate who-changed who-wrote line-author
block ban blacklist deny prevent blocklist blocker section
blockchain chain onchain ledger web3 crypto on-chain
blocker impediment blocked-by obstacle
blog weblog
bluetooth ble bt
blur soften defocus pixelate
bmi body-mass-index body-mass
board kanban whiteboard dashboard taskboard pinboard
body payload content message-text
bold boldface embolden
bond treasury fixed-income gilt
bonus reward incentive perk
book reserve reservation ebook novel textbook publication
booking reservation appointment
bookmark favorite fave saved read-later
boolean bool true-false
boot startup start reboot power-on bootup bootstrap
bot chatbot robot agent assistant
bounce undeliverable undelivered returned-mail
boundary border outline polygon
branch git-branch ref fork trunk feature-branch
brand logo trademark make manufacturer label
breach leak pwned compromised exposed
breakdown split-by segmented drilldown
breakpoint bp watchpoint pause-point
bridge cross-chain connector gateway adapter relay
brightness dim brighten dimmer darken brighter
broadcast announce mass-message blast announcement
broken dead 404 dead-link
broker brokerage
browse explore navigate surf visit browser view
browser web-browser browse headless tab webview
bucket storage container object-store bin blob-storage object-storage
budget spending-limit spend-cap allowance
bug defect glitch regression
build compile make construct bundle compilation builder ci rebuild transpile
bulk batch mass multiple many multi en-masse
bullet unordered-list bullet-point
bundle pack
burn destroy-tokens
burndown burn-down sprint-progress
business company firm enterprise shop store commercial merchant biz
button btn control cta
cache memoize memoization temporary-storage cdn buffer
calculate compute calculation calc calculator math evaluate work-out estimate
calendar schedule agenda events appointments cal planner diary ical ics caldav
call invoke invocation phone dial ring request execute caller
camera cam webcam viewpoint cctv doorbell
campaign promotion ad advertising marketing promo
cancel abort stop terminate cancellation revoke call-off void unsubscribe
candidate applicant jobseeker interviewee
candle candlestick ohlc ohlcv kline bars
canvas artboard drawing-area
cap limit maximum ceiling capitalization quota
capability feature ability capable functionality skill
capacity headroom
captcha bot-check human-verification
caption description subtitle
capture screenshot record snapshot grab snap
car vehicle auto automobile motorcar suv
card credit-card debit-card flashcard tile kanban-item
carrier courier shipper
cart basket bag trolley shopping-cart
case ticket lawsuit matter incident scenario
cash money funds currency banknote
cashflow cash-flow burn-rate runway
cast actors starring
catalog catalogue inventory directory listing registry
category type kind class group genre categorize classification section
cell spreadsheet-cell field box a1
certificate cert ssl tls x509 pem certification https diploma
chain blockchain network sequence ledger onchain
challenge puzzle contest competition captcha exercise
change modify edit update alter diff modification adjust
changelog release-notes whats-new change-log revision-history
channel room chatroom group-chat chan feed
chapter section part chap
character char letter symbol persona npc glyph hero champion avatar
charge bill payment fee cost pay debit
charger charging-station ev-charging
chart graph plot diagram visualization histogram pie visualize
chat conversation message talk dm im messaging discussion
cheap cheapest budget affordable inexpensive low-cost
check verify validate test inspect confirm examine verification
checkbox tickbox tick-box check-box
checklist todo to-do task-list check-list checkbox
checkout pay purchase payment cart switch-branch check-out
checkpoint weights
cherry-pick backport pick-commit
child children sub nested descendant subitem kid
chunk segment piece split part fragment slice
churn attrition cancellations
citation reference cite bibliography bibtex source cited-by apa mla
city town municipality metro urban locality
claim redeem assertion collect assert statement
class type category course lesson cls
classify categorize categorise classification classifier label
clean cleanup tidy purge clear sanitize prune scrub
cleanup housekeeping tidy-up declutter
clear reset empty wipe erase flush purge clean
cli command-line terminal shell console command-line-interface
click press tap select hit double-click mouse-click left-click ctr click-through
client customer consumer app sdk caller
climate hvac ac heating cooling
clipboard pasteboard copied copy-paste
clone copy duplicate replicate fork
close shut exit dismiss resolve quit end closure
cloud hosted saas iaas remote online
cluster group node-pool node-group server-group k8s kube kmeans k-means
code source snippet script program sourcecode codebase
codebase repo repository source-code code project source
cohort user-group segment
coin crypto cryptocurrency token altcoin memecoin
collaborative shared collaborate collaboration joint cooperative multi-user
collaborator teammate coauthor co-author contributor
collect gather aggregate accumulate harvest collection collector
collection album
collision collider hitbox
color colour hue rgb hex shade palette tint
column col field attribute header
combine merge join concatenate unite consolidate combination concat
command cmd shell cli terminal instruction bash
comment reply remark note annotation feedback commentary discuss
commission fee cut
commit check-in checkin changeset revision sha save-changes
commodity gold oil metals
common frequent popular typical usual shared standard
community forum group subreddit guild
company business organization firm corporation enterprise employer corp corporate
compare diff comparison difference versus vs contrast comparative
compat compatibility compatible interoperability interop
competitor rival competition
complaint grievance
complet finish done finalize completion mark-done close autocomplete check-off tick-off cross-off
completion autocomplete intellisense typeahead
complex complicated complexity advanced sophisticated intricate
compliance compliant regulatory regulation comply audit conformance gdpr
component widget module part element control
compose write draft
compound molecule chemical substance smiles
comprehensive complete full thorough detailed exhaustive in-depth
compress zip gzip minify shrink deflate reduce-size make-smaller
compute calculate calculation computation calc evaluate work-out
concatenate stitch splice join
concurrent parallel simultaneous
condition predicate if-then
config configuration settings configure preferences options setup cfg conf
configur config configure configuration setting setup set-up preference cfg customize
confirm confirmation verify approve acknowledge accept
conflict clash collision overlap double-booked
connect connection link attach join pair connector connectivity
connection conn dsn connection-string
consent opt-in gdpr
console terminal shell cli command-line devtools repl
constraint restriction rule limit constrain requirement foreign-key
consumer subscriber listener
contact person people address-book phonebook lead reach vcard rolodex contact-info
contain include hold comprise consist
container pod containerize containerized sandbox dockerfile oci
content text body contents material
context ctx background surroundings scope
continue resume proceed keep-going carry-on continuation
contract agreement smart-contract deal contractual nda
contributor committer author collaborator
control manage operate command ctrl controller adjust
conversation chat thread dialog dialogue discussion convo conversational chat-history
conversion signups goal-completion cvr
convert conversion transform change turn translate transcode converter cast
cookie session-cookie http-cookie cookiejar set-cookie
coordinate latitude longitude lat lng lon gps coords location
copy duplicate clone replicate cp clipboard xerox rsync carbon-copy
core main central essential cpu kernel
correlation pearson spearman covariance
cost price expense spend fee charge spending how-much
count how-many number total tally quantity num counter
country nation national nationality state territory countrywide
coupon promo-code voucher discount-code
course class curriculum
cover blinds shades curtains shutter garage-door
coverage untested covered lcov cov
cpu processor core vcpu compute processing-unit
crash segfault panic coredump core-dump
crawl scrape spider crawler scraper traverse harvest
create add new make generate creation insert register build
createcollection create-collection new-collection add-collection
creative ad-copy ad-image
credential password secret token login api-key creds auth access-key keypair
credit balance quota loan allowance attribution
criteria criterion conditions requirements filters constraints
critic critique reviewer criticism criticize review
cron crontab scheduled-task periodic
crop trim cut-out cut
cross across inter multi
crypto cryptocurrency coin bitcoin btc eth blockchain cryptography encryption
cryptocurrency crypto coin token bitcoin btc eth altcoin
csv comma-separated comma-separated-values spreadsheet tsv delimited
currency money forex fx usd eur dollar euro fiat gbp jpy yen exchange-rate
current now present active latest today live currently
cursor pointer caret mouse page-token pagination
custom user-defined customize personalized bespoke tailored customization
customer client buyer shopper consumer patron subscriber clientele purchaser
cve vulnerability vuln security-advisory security-flaw exploit
cycle sprint iteration loop period circular cyclic
daily per-day day everyday every-day nightly
dashboard panel board overview console dash scorecard cockpit
data dataset records information content
database db sql datastore rdbms data-store
dataframe df table
dataset data-set corpus table csv dataframe
date day when timestamp datetime deadline
datetime timestamp date time date-time
day date daily weekday 24h
deactivate disable turn-off suspend deactivation inactive switch-off
deadline due-date cutoff
deal opportunity opp
debt liability owed arrears
debug troubleshoot diagnose debugger breakpoint fix
decimate simplify low-poly reduce-polygons
decision decide choice verdict ruling judgment adr
deck slides presentation slideshow pptx flashcards
decode parse decoder unescape deserialize decrypt decipher
decompile pseudocode reverse-engineer
decompress unzip gunzip untar unpack uncompress inflate unrar
decrement decrease lower reduce
decrypt decipher unscramble
deduplicate dedupe dedup remove-duplicates
deep thorough in-depth depth detailed comprehensive
deeplink deep-link universal-link url-scheme app-link
default preset fallback standard initial built-in
define definition declare specify meaning
definition meaning define def spec declaration explanation declared defined goto-definition
delay late disruption
delete remove erase deletion destroy drop purge discard trash rm wipe nuke get-rid throw-away del expunge scrap take-down
delimiter separator
demographic population census
denoise noise-removal noise-reduction
density concentration
department dept division
departure leaving depart takeoff
dependency dep package library requirement depend prerequisite module deps transitive third-party lockfile
deploy deployment release ship publish rollout launch go-live redeploy push-live roll-out put-online
deployer deploy deployment creator publisher
deposit top-up fund pay-in add-funds
deprecated obsolete legacy sunset retired eol
depreciation write-down write-off
derivative differentiate differentiation slope gradient
descending desc newest-first high-low decreasing
describe description explain desc characterize
descript description describe desc summary detail explanation
design mockup layout wireframe ui prototype designer ux
destination dest target dst arrival
destroy teardown tear-down decommission deprovision
detail info information specifics particulars metadata
detect identify recognize detection spot find detector
determinant det
dev developer development develop programmer
developer dev programmer engineer coder develop
deviation stdev stddev sigma
device phone hardware mobile tablet machine gadget sensor appliance peripheral
diagnose troubleshoot debug diagnosis diagnostic investigate
diagnostic squiggles compiler-errors lint-errors warnings
diagram chart flowchart graph drawing uml schematic figure sequence-diagram erd swimlane
dialog modal popup alert prompt dialogue pop-up lightbox messagebox
dice d20 d6 die roll
dictionary lexicon glossary
diet vegan vegetarian keto dietary
diff difference compare comparison changes delta patch what-changed hunk redline
different distinct another other differ difference various alternative
dimension width height measurements
direct dm private one-on-one nonstop straight
direction route navigation heading bearing orientation way driving walking
directory folder dir subfolder subdirectory path dirs file-tree
disable turn-off deactivate switch-off off suspend mute inactivate
disassemble disasm assembly asm
disconnect unlink detach disconnection logout unpair hang-up
discount coupon promo voucher rebate markdown sale promotion deal clearance percent-off
discover find explore discovery detect browse uncover
discovery discover find explore detect scan
disease illness condition disorder diagnosis
disk drive storage volume ssd hdd filesystem disc
display show render screen monitor view present
dispute chargeback contest claim complaint disagreement
distance far length mileage proximity miles km how-far radius
distinct unique deduplicated
distribute distribution spread allocate share disperse dispatch
divide quotient division divided-by
dividend payout distribution yield
dns domain-name-system nameserver domain cname mx nslookup dig a-record txt-record zone-file
doc document documentation manual guide readme manpage man-page docstring api-reference
document doc file docx pdf paper documentation record writeup write-up memo word-file
doi paper-id
domain hostname dns website site tld fqdn subdomain apex
donation donate contribution fundraiser
done complete finished completed resolved closed finish
donor contributor benefactor
dosage dose dosing
double twice dbl duplicate float
download save fetch pull grab dl offline-copy
draft unsent unpublished compose wip rough-copy
drag drag-and-drop move pull slide swipe
drain evacuate evict cordon
draw sketch paint plot illustrate doodle
drift diverged deviation
drop delete remove discard destroy
dropdown combobox select-box picklist drop-down
drug medication medicine pharmaceutical meds
dryrun dry-run what-if trial-run
dub voice-translation
due deadline due-date
dump export backup extract output
duplicate copy clone replicate dupe dup duplication doubles repeated
duration length elapsed how-long period timespan runtime eta travel-time
earn earnings income yield revenue profit gain
earnings eps quarterly-results profit
earthquake quake seismic tremor
echo print repeat repeat-back
edge link connection
edit modify change update alter revise amend editor rewrite
editor ide edit text-editor
effect fx filter impact animation transition
egress outbound outgoing
eigenvalue eigenvector eigen
element node component tag widget elem item dom-node
elevation altitude height above-sea
eligibility eligible qualify entitled
ellipse oval circle
email mail e-mail message inbox mailbox
embed iframe
embedded inline built-in nested integrated iframe
embedding vector vectorize
emoji emote smiley emoticon
employee staff worker personnel colleague workforce hire coworker headcount
empty blank vacant
emulate spoof mimic imitate
emulator simulator avd virtual-device
enable activate turn-on switch-on allow toggle unmute
encode escape serialize base64 percent-encode
encoding charset utf8 character-set codepage
encrypt cipher encipher scramble
end finish stop terminate conclude close last
endpoint route url api path uri api-route
enemy mob monster foe
energy kwh electricity power-usage
engage interact engagement interaction participate
engagement likes interactions
engine motor runtime backend
enhance improve enhancement upscale enrich boost refine optimize
enrich augment append-data firmographics
enroll enrol sign-up register
ensure guarantee make-sure verify confirm assure
entire whole full complete all
entity object record resource named-entity ner
entry record item row line listing
enum enumeration allowed-values
env environment environment-variable dotenv envvar venv
envelope signature-request signing-packet
environment env staging production prod dev sandbox environmental
epic initiative feature parent-issue
episode ep installment
equalizer eq bass treble
equation formula eqn
error exception failure bug fault err crash fail
escalate escalation raise page
estimate approximate quote forecast guess estimation projection story-points sizing effort
evaluate assess eval score grade judge evaluation calculate assessment run-js inject-script
event meeting appointment occurrence happening activity trigger
example sample demo snippet illustration eg
excel spreadsheet xlsx xls workbook worksheet sheet
exception throw thrown
exchange swap trade convert conversion forex fx marketplace
exclude omit leave-out except without
exec execute run execution command spawn shell-into
execute run exec invoke launch trigger perform execution call
exist existence present presence available
expand unfold unfurl
expense spending expenditure outgoings reimbursement expense-claim
experiment ab-test trial test experimental experimentation study split-test a-b
expert specialist professional pro expertise guru
expire expiry expiration ttl lapse run-out
explain explanation describe clarify interpret why query-plan execution-plan
explore browse discover navigate investigate exploration explorer
export download dump save extract exporter save-as takeout
express expression expr convey
extensive comprehensive thorough broad exhaustive detailed
external outside third-party remote outbound
extract parse pull-out extraction scrape extractor grab unzip unpack untar decompress uncompress
extrude pull-out thicken
face facial portrait headshot selfie
facet refinement drill-down
fact trivia truth statement claim factual
factor factorize factorise prime-factors
fails failure error broken crash unsuccessful failed failing red broke
fan ventilation blower
fare ticket-price airfare
fast quick rapid speedy speed quickly
faucet test-tokens free-tokens
favorite favourite fave starred liked saved
feature capability functionality enhancement function feature-request
fee surcharge commission charge
feed rss atom timeline stream newsfeed
feedback review comment rating opinion suggestion critique
fetch retrieve download load pull grab obtain read
field column attribute property key input
file document attachment filename pdf filesystem fs
filing 10-k 10-q 8-k annual-report
fill populate enter autofill input complete type background-color paint
filter narrow refine restrict sift criteria where-clause sieve
financial finance fiscal monetary money accounting earnings
find search lookup locate look-up discover seek found
finish complete end done finalize conclude completion
firewall waf security-group packet-filter acl fw open-port inbound-rule iptables
firmware ota device-software
first earliest initial 1st oldest top
fix repair correct patch resolve solve bugfix autofix
fixture match upcoming-game
flag toggle switch mark option feature-flag feature-toggle kill-switch
flaky intermittent unstable nondeterministic flake
flashcard study-card spaced-repetition srs
flatten unnest collapse
flight fly plane airline airfare airplane aviation
flip mirror
flow workflow process pipeline sequence automation flowchart
focus bring-front activate
focused active focus foreground selected frontmost
folder directory dir subfolder subdirectory path
follow subscribe watch track follower befriend
follower fan subscriber
font typeface typography lettering
footer page-bottom page-footer
footnote endnote
force override forcibly forceful overwrite compel
forecast predict prediction outlook projection weather estimate
forget erase-memory unlearn
fork own-copy
form survey questionnaire webform
format prettify beautify fmt formatter style layout file-type
formula equation cell-function calculation
forum message-board discussion-board
forward fwd redirect relay pass-on ahead
fourier fft spectrum
frame iframe keyframe artboard still mockup
fraud scam suspicious
free available gratis no-cost unused vacant availability
freeze pin-rows lock-header sticky
frequency how-often cadence hz
friend buddy pal connection
fuel petrol gasoline diesel
fulfillment fulfil fulfilment dispatch ship
full complete entire whole comprehensive
fullscreen full-screen maximize
fulltext full-text fts
function func fn method procedure routine lambda subroutine serverless faas
fund etf mutual-fund
fundamentals financials valuation ratios
funding fundraising investment venture-capital
funnel drop-off dropoff conversion-path
future upcoming forthcoming later ahead scheduled
futures perp perpetual derivative
fuzzy approximate typo-tolerant inexact
game match gaming play gameplay videogame fixture video-game
gas gwei network-fee transaction-fee
gateway router
gcd hcf common-divisor
gdp economic-output economic-growth
gen generate generation generator create
gene genetic locus genomic
general generic overall common misc general-purpose
generic general general-purpose universal arbitrary
genre category style kind type
geocode coordinates latitude longitude latlng geolocate geolocation geocoder address-lookup
geofence geo-fence virtual-boundary
geographic geo geography geographical geospatial location spatial gis
geolocation location gps coordinates geoip geo geolocate position lat-long
gesture pinch long-press multitouch
get fetch retrieve read show view obtain display look-up
getproject get-project project-details project-info fetch-project
getuser get-user user-profile user-info fetch-user
gift present gift-card
gist snippet paste pastebin
git vcs version-control repo repository source-control
give provide grant supply gave given
global worldwide international world system-wide universal
goal objective target aim okr milestone
governance dao voting proposal
grade mark gpa gradebook
gradient ombre color-ramp color-blend
grammar proofread grammatical punctuation
grant funding award
graph chart plot diagram network visualization
graphql gql graph-ql
grayscale greyscale monochrome black-white desaturate
grid lattice
grocery shopping-list supermarket
ground land terrain floor soil
group team cluster collection grp category bucket
growth grow increase expansion rise gain
guardrail safety-filter content-filter
guest visitor external-user
guide tutorial how-to manual instructions walkthrough documentation guidance handbook
guild server community
habit streak routine
handle process manage handler deal-with username
hangup hang-up end-call
hardware device cpu gpu equipment hw machine
hash checksum digest sha sha256 md5 fingerprint
head header top tip beginning
header heading title head hdr banner
heading subheading h1 h2 headline section-title
headline news title heading top-story
health healthy healthcheck status uptime liveness alive heartbeat medical wellness sanity-check
heartrate heart-rate pulse bpm hrv
heatmap heat-map density-map
held hold holding owned
hello hi greet greeting hey welcome
help assist assistance guide docs usage how-to manual support
hex hexadecimal hexdump
hide conceal collapse
hierarchy tree nested hierarchical structure parent-child taxonomy org-chart
high elevated peak top maximum
highlight emphasize mark annotate annotation excerpt spotlight
histogram distribution frequency-chart bar-chart bins hist
historic past history historical previous old earlier archived
history log past previous timeline changelog revisions historical earlier audit-trail
holder owner shareholder hodler investor
holding position investment
holiday day-off bank-holiday public-holiday
homepage home-page landing-page front-page
horoscope zodiac astrology star-sign
host server machine hostname computer organizer
hot trending popular viral top
hotel accommodation lodging stay motel hostel
hour hr hourly hrs 60-minutes
hourly hour per-hour every-hour hr
hours opening-times open-now
hover mouseover mouse-over tooltip mouse-move
html markup webpage hypertext dom htm xhtml
http https web-request rest url
hub registry portal center marketplace
human person people manual humanize
humidity moisture dampness
icon glyph symbol logo favicon pictogram emoji
identify detect recognize determine pinpoint identification spot
idle inactive unused dormant
ids id identifier uuid guid
ignore exclude skip omit gitignore
image photo picture pic img png jpg jpeg graphic photograph gif webp heic artwork illustration
impersonate act-as login-as
implemented built developed coded implementation supported
import load upload ingest bring-in importer bulk-load
impression views exposures
inbox mailbox incoming-mail
incident outage downtime sev disruption
include contain incorporate inclusion attach embed
incognito private-browsing private-window
income revenue earnings salary profit wage pay
increment increase bump raise
indent indentation tab-in
index indices idx reindex indexer catalog position crawl
indicator rsi macd moving-average technicals
indice index indices indexes
inference prediction model-serving
inflation cpi consumer-prices
influencer creator kol
info information details metadata overview about
inform notify tell alert information info
infrastructure infra iac
ingest import ingestion load index intake
ingredient food-item pantry
ingress inbound incoming
init initialize initialise initialization setup bootstrap start scaffold
initial first starting original initialize init beginning
injury injured hurt sidelined
inpaint retouch erase-object generative-fill
input enter type fill entry argument parameter stdin textbox text-box text-field
insert add put insertion append inject paste
inside within inner internal interior
insider executive-trades
insight analytics analysis finding takeaway trend
inspect examine inspection check inspector look-at review
install installation setup set-up add installer reinstall sideload
instance vm server virtual-machine node instantiate box vps compute-node
institute institution university college academy organization school
instructions directions guide steps guidelines prompt how-to instruct
instrument security asset ticker stock instrumentation
insurance coverage insurer
integral integrate antiderivative integration
integration connector connected-app
integrity consistency checksum validity corruption intact
intelligent smart ai intelligence clever
interact interaction interactive click engage
intercept stub mock capture-requests
interest apr apy
interface ui gui api nic frontend adapter
internal private in-house inner intranet
internet web online net www
interpolate interpolation spline lerp
interval every frequency period
interview screening
inventory stock on-hand stock-level restock backpack loot items
invite invitation add-member invitee onboard
invoice bill receipt billing statement receivable proforma
invoke call execute run trigger invocation
ios iphone ipad ipados
ip ipv4 ipv6 ip-address
irrigation sprinkler watering
isochrone reachable-area drive-time
issue ticket bug problem defect task story incident
italic slanted oblique italicize
item entry element record object product
iterate loop repeat iteration traverse enumerate iterator
itinerary trip-plan travel-plan
java jvm jdk jar
javascript js ecmascript node nodejs jsx
job task run batch cron position vacancy career employment opening job-posting requisition
join combine-tables vlookup enter become-member
joke pun funny humor
journal diary log periodical publication ledger
jql issue-query issue-search issue-filter
json jsonl ndjson geojson javascript-object-notation
key token credential secret apikey keystroke hotkey identifier shortcut keypress
keyword search-term term phrase keyphrase tag search-volume key-phrase
kill terminate stop abort end force-quit sigkill
knowledge kb knowledgebase facts know memory wiki
kyc identity-verification id-check
label tag category caption annotate annotation badge sticker
landing splash-page squeeze-page
language lang locale english spanish french chinese linguistic dialect
last latest previous final most-recent past recent
latency lag delay response-time slowness p99 p95 rtt
latest newest recent current last most-recent up-to-date
latex tex typeset
launch start open run boot spin-up release launcher
law statute legislation act regulation
layer overlay z-order
layout arrangement autolayout flexbox
layover stopover connection
lead prospect potential-customer opportunity leader mql sales-lead
leaderboard ranking scoreboard standings high-scores top-players
league division conference competition
leave exit quit part
ledger gl books bookkeeping
legend chart-key
length size len long duration count
lesson lecture tutorial
level tier severity degree depth grade lvl
leverage margin
library lib package module framework sdk dependency
license licence spdx permit copyright seat eula
lifecycle life-cycle
light lamp bulb lighting brightness illumination lightbulb led downlight
like favorite upvote thumbs-up react heart similar
limit max maximum cap quota threshold restrict throttle ceiling rate-limit
line row ln newline
lineage provenance data-flow upstream downstream
link url hyperlink href uri connect associate relate permalink shortlink
lint linter static-analysis style-check code-smell
liquid liquidity fluid
list enumerate show browse display ls listing
listing classified advert
live realtime real-time current ongoing streaming livestream
llm large-language-model language-model ai chatbot gpt
load import open read ingest loader reload
loan mortgage borrow lend debt
local localhost offline on-device nearby near-me on-premises
locale l10n i18n localization
locate find search location position pinpoint where
location whereabouts gps venue
lock freeze mutex protect restrict secure deadlock blocking contention deadbolt door-lock
log logfile history record journal trace stdout logger syslog logcat
logarithm log ln log10
login sign-in log-in signin authenticate logon auth authentication
logo wordmark emblem brandmark
logout log-out sign-out signout logoff log-off
long lengthy length large extended
lookup find search look-up query resolve retrieve
loop foreach iterate
loss lose lost deficit drawdown pnl
loyalty rewards points
lyrics song-words
mac macos osx macbook macintosh
macos mac osx os-x mac-os darwin
macro canned-response saved-reply
main primary master principal default trunk
maintenance downtime service-window
make create build generate produce made
malware virus trojan ransomware spyware
manage management administer admin manager control organize maintain
manager boss supervisor
manifest yaml descriptor
manual manually by-hand handbook guide documentation man
many multiple several bulk batch numerous
map mapping atlas geo cartography dictionary
margin padding spacing gutter
mark flag tag tick label marker
markdown md gfm mdx commonmark
marker pin placemark
market exchange marketplace stocks trading bazaar
mask matte cutout
master main primary leader trunk
match fit correspond equal game fixture regex pair
material shader surface-finish
matrix grid 2d-array table matrices tensor
max maximum highest largest limit cap upper-bound peak
mcp model-context-protocol tool-server
meal food dish dinner lunch breakfast recipe
mean average avg
measure measurement gauge quantify metric benchmark
media image video audio photo picture multimedia
median midpoint middle-value
meeting call huddle standup conference sync-up video-call appointment
meets satisfy fulfill match comply qualify
member user participant teammate membership collaborator people subscriber roster
meme image-macro
memory ram remember recall heap mem memorize oom leak long-term recollect
mention tag at-mention reference ping cite
menu menubar context-menu navbar
merchant seller retailer storefront
merge combine join consolidate unify squash concatenate land fold-in
merge-request mr pr pull-request
mesh geometry 3d-model polygons
message msg text chat dm email sms post mail whisper pm
metadata meta property attribute detail info exif
method function procedure technique approach func
metric measurement stats statistic kpi measure indicator telemetry gauge counter
mfa 2fa two-factor otp totp authenticator multi-factor
microphone mic
migration schema-change migrate alter-table
milestone checkpoint target-date
mindmap mind-map concept-map brain-map
minimize iconify hide-window
minimum min lowest smallest least
mint issue-token
minute min mins
minutes meeting-notes
mnemonic seed-phrase recovery-phrase
mock fake stub dummy simulate mockup fixture test-double spy
mode setting profile state
model llm ml-model neural-network checkpoint schema
moderate moderation censor nsfw toxicity profanity
modify edit change update alter adjust tweak modification
modul module modular package library component plugin mod
modulo remainder mod modulus
monitor watch track observe surveillance uptime alert
month monthly mo mtd calendar-month
moon lunar
more additional extra further
mortgage home-loan
most top highest maximum greatest
motion movement occupancy
mount attach bind
mouse pointer cursor trackpad
move relocate transfer mv drag shift reposition movement
movers gainers losers
movie film cinema flick motion-picture
multi multiple many several batch
multiple many several batch bulk multi
multiply times product multiplication
music song track audio tune album musical
mute silence
name title label called rename filename naming
namespace ns scope prefix
natural plain-english conversational nlp organic nature
navigate go-to goto visit open browse navigation nav load-page open-url
nearby near-me around-me closest nearest close-by
network net lan vpc subnet wifi connectivity internet blockchain vnet wlan ethernet xhr har
new create fresh latest recent blank newest
news headlines articles stories press current-events breaking
newsletter mailing bulletin email-blast mailshot
next upcoming following subsequent forthcoming
nft collectible non-fungible erc721
node vertex element host machine server peer
normalize standardize canonicalize normalise
note memo comment annotation remark jot notebook sticky post-it scratchpad
notebook ipynb
notification alert notify notice reminder push notif message toast push-message
notify ping alert tell
now current currently present today right-now
null empty blank missing nil
number num count integer digit numeric quantity amount no
nutrition calories macros nutrients kcal
object obj entity blob item record instance
observe watch monitor observation observer observability inspect
ocr text-recognition scanned read-image image-text
odds betting moneyline spread
off disable disabled inactive deactivate
offer deal bid proposal discount promotion quote
official authoritative verified canonical authorized first-party
offline disconnected unreachable down
offset skip displacement
onboarding getting-started induction
oncall on-call pager duty rota who-paged
once one-time one-off single-time
one single individual specific
online connected reachable up
opacity transparency alpha translucent see-through
open launch load view unresolved pending outstanding reopen
openapi swagger oas api-spec open-api rest-spec
operate operation operator run control operational
opinion ruling case-law judgment precedent
opportunity deal opp
optimal best optimum ideal optimize most-efficient
optimize minimize maximize tune speed-up optimise streamline
option setting choice preference flag parameter opt config calls puts derivative
order purchase sort sequence buy trade arrange sales-order purchase-order po
orderbook order-book depth bids asks
org organization organisation company workspace tenant
organize arrange sort group categorize tidy organise organization
orientation portrait landscape rotation
origin source departure starting-point src provenance
orphan unreferenced dangling unlinked
other another else different alternative remaining
outdated stale behind obsolete
outline toc table-contents
outpaint uncrop extend-image
output result stdout response printout logs
over above exceeding beyond
overdraft overdrawn
overdue late past-due missed
overlay superimpose composite
overview summary outline synopsis snapshot recap big-picture intro
overwrite clobber write-over
own my mine personal owner ownership
owner own ownership maintainer holder proprietor creator chown
ownership owner own possession belong
package library pkg dependency module lib bundle parcel crate gem
packet pcap sniff
page webpage web-page pagination paginate tab
pageview page-view hits
paginated pagination paging page paged paginate cursor next-page load-more
pair couple duo pairwise connect currency-pair
palette swatch color-scheme colours
panel pane widget sidebar tile
paper article publication preprint study manuscript thesis journal literature scholarly academic
paragraph para text-block
parameter param argument arg option input setting
paraphrase reword rephrase rewrite
parent ancestor container superclass enclosing
parking car-park garage
parse extract parser decode interpret deserialize tokenize
part piece portion section segment component chunk partial
partial incomplete part partially substring fragment
participant attendee
particular specific certain given individual
partition shard
password passphrase pwd passwd passcode credential secret pin
paste ctrl-v
patch update fix diff modify hotfix edit
patent invention prior-art
path filepath location route directory pathname filename
patient ehr emr medical-record
pattern regex regexp glob wildcard regular-expression template
pause suspend hold freeze halt snooze
pay payment paid charge settle remit salary wage
payable owe owed ap
payee beneficiary recipient
payment pay charge transaction billing checkout payout purchase remittance dues installment
payout disbursement withdrawal settlement payment remittance
payroll payslip paycheck paystub wages
pdf document doc portable-document
peer neighbor
pending waiting queued outstanding unfinished awaiting unconfirmed in-review
pentest penetration-test pen-test
percentage percent pct ratio proportion rate share
percentile quantile quartile
perform run execute do carry-out conduct
performance speed perf latency throughput efficiency benchmark slow
period timeframe interval duration range time-range span window
permanently forever permanent irreversibly for-good hard-delete
permission access rights privilege role acl authorization perm permit scope chmod entitlement sharing-settings who-can
permutation arrangements orderings
person people individual contact human someone user
phishing scam spoofed fraudulent
phone telephone mobile cell call smartphone tel cellphone phone-number msisdn
photo pic picture photograph snap
pii personal-data sensitive-data
pin sticky
ping healthcheck health-check reachable heartbeat alive connectivity icmp latency
pipeline ci workflow cicd build etl dag ci-cd continuous-integration funnel
pitch transpose semitone
pivot crosstab cross-tab summary-table
pixel px
place location venue spot poi address point-of-interest
plagiarism copied originality
plan roadmap schedule strategy planner subscription tier itinerary pricing-tier
planner plan scheduler organizer agenda calendar
platform os operating-system service site
play playback listen resume player stream watch
playback now-playing
player athlete gamer participant footballer playback
playlist tracklist mix mixtape queue song-list
plot chart graph visualize draw diagram histogram
plugin extension addon add-on plug-in module integration mod
png image picture img photo screenshot
pod container workload replica
podcast audio-show
point coordinate location dot spot score pt
policy rule guideline regulation terms permission iam
poll survey vote questionnaire ballot straw-poll
pool liquidity-pool lp group reserve
popular top trending hot most-viewed popularity famous best-selling
population inhabitants residents
port socket tcp udp port-number
port-forward tunnel expose
portfolio holdings investments positions assets net-worth allocation
position location coordinates placement pos holding rank job
post publish article tweet submit blog-entry status-update
postal zip zipcode zip-code postcode
postgre postgres postgresql pg psql
potential possible prospective likely candidate prospect
power energy electricity watt battery wattage exponent raised squared cubed exponentiation
prd product-requirements requirements-document spec specification
pre before prior preliminary advance
precipitation rain rainfall snowfall drizzle
precise exact accurate precision specific
predict forecast prediction projection infer estimate predictive score inference
prefab blueprint reusable-object
preferred favorite favourite preference default chosen
prepare prep preparation ready set-up
presence online-status availability away online status
presentation slideshow deck ppt pptx slides pitch-deck
presigned signed-url temporary-link expiring-link
press click push hit tap keypress keystroke
preview peek dry-run thumbnail sneak-peek glimpse
previous prior last earlier prev preceding back former
previously earlier before formerly prior already past
price cost quote rate fee how-much worth fare tariff msrp
primitive cube sphere cylinder
print output display printer printout echo hard-copy
priority urgency importance severity urgent prioritize prio p0 p1 critical
privacy data-protection
private personal confidential secret hidden privacy non-public
probability odds chance likelihood
problem issue error bug trouble fault exercise
procedure sproc stored-proc
process pid proc program task handle procedure processor running-app
product item goods merchandise sku listing catalog-item
production prod live-site
profile account bio user-info persona profiler flamegraph flame-graph hotspot bottleneck about-page
profit earnings gain income margin pnl profitability return
program app application software executable programme script
progress status completion advancement percent-complete
project proj workspace initiative board
promote promotion elevate advance upgrade advertise boost
prompt instruction system-message template question
pronunciation phonetic ipa pronounce
proof prove theorem lemma
property attribute field prop setting real-estate house apartment condo flat
protect password-protect read-only
protected protect protection secured locked restricted guarded
protein peptide enzyme
protocol standard http tcp proto
provide supply give offer provider provision
provider vendor supplier service carrier provide doctor physician clinician
provision spin-up stand-up allocate
proxy gateway relay intermediary forwarder socks tunnel
prune cleanup clean-up dangling garbage-collect gc
public open publicly published shared
publish release post deploy go-live publication publisher broadcast emit produce make-live make-public
pull fetch download pr merge-request sync
pull-request pr mr merge-request changelist
purchase buy bought order procure acquire procurement checkout
purge invalidate flush bust evict
purpose goal intent aim reason objective
push upload send publish
put set store write upload save place
python py python3
qr qrcode qr-code 2d-barcode
quality qa grade fidelity resolution score
quarantine isolate contain
quarter quarterly q1 q2 q3 q4
query search lookup sql ask select question filter
quest mission objective
question ask query inquiry faq qa
queue backlog fifo enqueue waitlist line mq dlq dead-letter
quick fast rapid instant quickly brief speedy
quiz exam test assessment
quota allowance rate-limit cap limit
quote price quotation estimate ticker citation saying proposal bid
radio station fm
radius rounded roundness
random randomize shuffle arbitrary rand rng dice coin-flip
rang range interval span between period bounds
range cells cell-block
rank ranking position rating standing prioritize rerank
rate ratio frequency percentage price rating speed fx
rating stars
ratio proportion percentage rate fraction quotient
raw unprocessed unformatted plain original unparsed
reaction emoji react like thumbs-up emoticon
read view open fetch retrieve cat reader
readable legible human-friendly readability formatted pretty
reader read viewer parser
readme docs documentation read-me overview
readonly read-only view-only immutable
ready prepared readiness available set-up
real actual live true genuine realtime
realtime real-time live instant streaming up-to-the-minute
reason cause why rationale explanation think infer justification
rebalance reallocate reweight
rebase replay-commits restack rewrite-history
reboot restart power-cycle reset
receipt proof-purchase sales-slip
receivable ar unpaid outstanding
receive incoming inbound accept receipt recipient receiver recv
recent latest newest new last lately recently
recipe cook cooking dish
recipient addressee receiver cc bcc
recommend suggest advise recommendation suggestion propose advice
reconcile match-transactions reconciliation
record row entry item capture log recording
recording taping replay
recover salvage rescue
rectangle rect box square
recurring repeating repeat periodic recurrence rrule
recursive nested subfolders subdirectories
redact black-out censor mask anonymize obscure
redirect 301 forwarding
ref reference branch tag sha pointer
refactor restructure clean-up rework
reference ref citation cite docs documentation pointer mention usages callers call-sites xref cross-reference used-by
referrer referer referral refer traffic-source
reflect reflection introspect think self-review mirror
refresh reload renew resync update regenerate
refund reimburse money-back repay return chargeback reimbursement credit-note
regex regexp regular-expression pattern
region area zone location territory regional geography locale datacenter data-center
register signup sign-up registration enroll enrol registry
registry repository catalog register package-index
regression curve-fit trendline least-squares best-fit
reject decline deny turn-down refuse disapprove veto
relat related relation relationship similar linked associated relevant
relationship relation link association connection edge relate
relative comparative relatively compared
release version publish launch ship rollout ga cut-release
relevant related pertinent applicable relevance matching
reload refresh restart reread
remediate fix mitigate patch
reminder remind nudge
remote upstream origin external remotely ssh
remove delete erase drop discard detach unassign rm removal clear take-off take-out kick strip eject unlink evict
rename retitle change-name relabel mv
render draw display visualize rasterize renderer paint raytrace ray-trace
renew extend renewal prolong
rental rent lease hire
reopen re-open unclose reactivate open-again
reorder rearrange resequence move-up
repair fix mend heal
repeat loop replay
replace substitute swap overwrite replacement substitution change sub sed find-replace
replica copy secondary standby follower
replication mirroring cdc
reply respond answer response write-back
repo repository codebase git-project source-code
report summary overview statement digest analysis writeup
repository repo codebase project git-repo monorepo
repost retweet reshare reblog boost
reputation trustworthiness blacklisted
request req call ask http-call query petition
require need mandatory necessary requirement prerequisite compulsory
rerun re-run retry run-again retrigger rebuild
reschedule postpone move-meeting push-back rebook
research investigate study explore investigation researcher deep-dive
reservation booking table-booking
reset clear restore reinitialize wipe revert start-over
resize scale shrink enlarge rescale downscale upscale change-size
resolution dpi pixels 1080p 4k
resolve resolution fix close solve settle resolver look-up mark-resolved
resource asset object entity item
response reply answer result resp respond
restart reboot relaunch reload bounce power-cycle reinitialize
restaurant eatery diner cafe dining bistro food
restore recover undelete revert rollback roll-back undo recovery restoration
result output outcome response finding hit
resume continue unpause restart cv curriculum-vitae
retention ttl keep-for lifetime churn
retrieve fetch read load obtain download pull retrieval look-up rag
retrospective retro postmortem post-mortem
retry rerun re-run try-again redo retrigger requeue
return output respond yield give-back refund rma send-back
revenue sales turnover mrr arr top-line takings
reverse invert flip backwards undo revert reversal inverse
revert undo back-out rollback roll-back
review feedback rating critique evaluate assess reviewer testimonial proofread code-review
reviewer approver
revise edit revision rewrite amend update modify
revision version edit-history
revoke invalidate cancel withdraw rescind revocation remove
reward payout prize yield
ride taxi cab rideshare
rig armature skeleton bones
ring chime buzz
risk danger threat hazard exposure risky vulnerability
roadmap product-plan
robot bot drone
role permission rbac position privilege job-title persona access-level
rollback roll-back revert downgrade undo previous-version
rollout deployment release deploy launch canary roll-out
room meeting-room conference-room
root top-level base superuser admin sudo
roster class-list lineup squad
rotate turn spin tilt rotation regenerate rekey roll-key
round ceil floor decimal-places
route path directions itinerary endpoint navigate router way commute
row record line entry tuple tuples
rss feed atom newsfeed syndication
rsvp respond-invite accept-invite attend
rubric marking-scheme grading-criteria
rule policy condition regulation constraint guideline ruleset
run execute start launch invoke exec trigger ran execution runner
runner build-agent executor build-machine worker
runtime run-time environment interpreter engine execution-time
safe secure safety harmless safely
salary compensation pay wage comp
sale sell sold deal revenue order discount
same identical equal equivalent matching
sample example demo specimen subset preview excerpt
sanction ofac watchlist aml
sandbox sandboxed isolated playground test-environment container vm
sanitize escape scrub
satellite orbit spacecraft
satisfaction csat nps
save store persist write keep bookmark download savegame save-state
sbom bill-materials dependency-inventory
scaffold boilerplate skeleton starter
scale resize scaling autoscale zoom enlarge shrink scale-out scale-up upsize downsize
scan scanner inspect audit probe sweep check virus-check
scatter scatterplot xy-plot dot-plot scattergram
scene stage level shot scenery preset mood ambiance
schedule calendar cron plan timetable appointment agenda book scheduler recurring send-later rota
schema structure definition ddl columns data-model fields shape erd table-layout
scope permission grant
score rating grade points rate mark scoreline box-score
scrape crawl scraper extract harvest spider crawler screen-scrape
screen monitor display desktop screenshare screen-sharing
screener stock-filter scanner
screenshot screen-capture screengrab capture snapshot screencap screen-shot printscreen screen-grab print-screen snip
script code program macro shell-script bash js screenplay
scroll swipe page-down page-up pan scrollbar
sdk library devkit software-development-kit toolkit client-library
search find lookup look-up query seek locate look-for grep hunt
searchissues find-issues search-tickets query-issues
secret password credential token api-key confidential env-secret
section part heading chapter segment portion paragraph
secure safe protect security encrypted harden
seed populate sample-data fixture
seek scrub fast-forward rewind jump
segment segmentation audience cohort portion slice chunk split subgroup
select choose pick selection selector highlight dropdown
selector locator xpath css-selector picker
self me myself own my
sell sale sold seller vend liquidate
semantic meaning vector embedding similarity conceptual semantically
send post deliver transmit submit dispatch sent forward transfer
sender from-address
sensor detector probe
sentiment tone mood emotion polarity
seo search-engine-optimization serp ranking search-ranking
sequence order series succession seq sequential cadence drip outreach dna rna fasta nucleotide
series sequence timeseries tv-show show season
server host machine instance backend vm node daemon
service svc microservice daemon server backend
session connection login conversation sitting visit logged-in
set assign configure update change specify define setting
setting config configuration preference option configure prefs parameter
setup set-up configure install initialize configuration onboarding
severity criticality cvss seriousness
shadow drop-shadow box-shadow
shape rectangle circle polygon geometry ellipse figure
share send invite publish distribute stock equity give-access
sheet spreadsheet worksheet tab workbook xlsx
shell bash terminal command-line cli console sh zsh cmd
shift rota work-schedule
shipment parcel package delivery consignment
shipping postage freight delivery
short brief concise shorten abbreviated small
shortcut hotkey keybinding key-combo accelerator
show display view list print see reveal shown
shuffle randomize random-order
shutdown power-off turn-off poweroff shut-down halt
sign signature esign e-sign signer autograph countersign
signature autograph esignature e-signature sign-off
silence mute snooze suppress quiet
similar alike related resembling comparable similarity lookalike analogous
similarity nearest-neighbor knn cosine closeness
simple basic easy plain minimal simplify straightforward
simplify reduce
simulate simulation simulator emulate dry-run mock sim
simulator emulator virtual-device avd sim
single one individual sole lone
site website webpage web-site domain homepage
sitemap site-map site-structure
size dimensions length how-big bytes capacity width height resize disk-usage how-large filesize footprint
skip next-song next-track
sleep hibernate standby suspend bedtime nap
slide ppt pptx
slippage price-impact
slo service-level error-budget sla
slot opening timeslot time-slot
slug permalink url-name handle slugify short-name
smart intelligent ai automatic clever
sms text-message texting txt mms
snapshot backup checkpoint capture screenshot restore-point snap pitr
snippet excerpt fragment code-sample gist example extract
snooze postpone defer remind-later
social social-media social-network sns
socket websocket ws
solution answer fix solve resolution workaround remedy
solve roots zeros
sort order arrange rank reorder order-by alphabetize
sound audio noise sfx volume tone
source src origin provenance source-code citation
space workspace room area namespace capacity
spam junk unsolicited
span trace range duration interval
spawn instantiate summon
speak say talk speech tts text-to-speech read-aloud voice pronounce
speaker diarization who-spoke
spec specification schema definition requirements standard
special specific particular custom unique
species organism taxon
specific particular certain given individual exact
specified given provided particular chosen designated named
speech voiceover voice-over narrate
speed velocity fast pace rate performance throughput quick
spelling spellcheck typo misspelled misspelling
spent spend spending expense expenditure cost paid
split divide separate break partition slice chunk segment unmerge break-up
sport athletics football soccer basketball
spreadsheet workbook xlsx xls worksheet ods
sprint iteration cycle
sprite spritesheet sprite-sheet 2d-asset
sql query database db structured-query-language relational
sqrt square-root radical
ssh secure-shell remote-shell sftp scp remote-login
sso saml oidc
stack stacktrace traceback callstack backtrace deployment
stacktrace traceback backtrace call-stack
stage phase step git-add pipeline-step git-index
staging preprod pre-production uat
stake delegate bond
stale inactive abandoned
standard default norm specification std regular convention standardize
standings league-table rankings
star favorite bookmark stargazer like fav rating
start begin launch run boot initiate spin-up startup kick-off
stash shelve set-aside park
stat statistic metric count analytics summary figure
state status condition phase province
statement stmt query declaration report
static fixed constant unchanging immutable
station stop terminal depot terminus
statistics stats metrics analytics figures numbers statistical
status state health progress condition situation uncommitted dirty
stem isolate-vocals acapella instrumental
step stage phase instruction stepwise step-over step-into single-step pedometer
sticker decal
stock share equity ticker inventory securities in-stock
stop halt end terminate kill cancel abort shutdown quit
storage store disk bucket volume drive blob free-space disk-space
store save persist keep storage shop storefront retailer
storm hurricane typhoon cyclone tornado
story user-story ticket article narrative tale
strategy plan approach tactic method strategic
streak consecutive
stream livestream feed broadcast live realtime
strikethrough cross-out strike-out
string text str characters substring varchar
stroke border outline line-width
structure layout hierarchy schema outline organization shape architecture struct
student pupil learner
study research trial paper experiment learn
style css format appearance theme font look stylesheet
subject subject-line
submissions submit entries responses filings posts
submit send submission post file turn-in hand-in
submodule nested-repo subrepo
subnet cidr ip-range subnetwork
subscribe follow subscription sign-up watch listen subscriber opt-in
subscription membership recurring-payment recurring-billing sub
subtask sub-task child-task sub-issue child-issue checklist-item
subtitle caption srt vtt subs cc
subtract minus take-away difference deduct
success passed passing green succeeded successful
suggest recommend suggestion recommendation propose advise autocomplete hint
suite test-set collection bundle test-group
sum add-up summation
summarize summary summarise tldr recap condense digest overview abstract gist key-points takeaways boil-down
summary summarize summarise overview recap digest tldr synopsis abstract brief
sunrise dawn daybreak
sunset dusk sundown
supply provide stock inventory supplier circulation
support helpdesk assistance help customer-service compatible compatibility
suppression blocklist
survey questionnaire poll
suspend freeze deactivate
svg scalable-vector-graphics vector vector-graphic vector-image
swap exchange trade switch convert replace dex
swipe flick fling
switch change toggle swap checkout flip plug outlet socket relay
syllabus curriculum course-outline
symbol ticker identifier sign character glyph
symlink symbolic-link soft-link shortcut alias
sync synchronize synchronise synchronization mirror replicate reconcile resync
synonym thesaurus similar-word
system os sys machine computer platform host operating-system
tab page sheet worksheet browser-tab open-pages
table tabular spreadsheet sheet grid tbl relation db-table
tag label hashtag keyword category mark categorize
tail last-lines follow-log
take capture grab snap
tap click press touch
target destination goal objective dest aim
targeting demographics retargeting remarketing
task todo to-do job ticket chore issue work-item assignment errand action-item
tax vat gst levy duty
teacher instructor professor tutor lecturer
team group squad crew staff teammate club department
telemetry instrumentation otel observability
teleport tp warp
temperature temp degrees celsius fahrenheit heat hot cold warmer cooler warm
template boilerplate blueprint scaffold preset starter skeleton tpl stencil
tempo bpm speed pace beats-per-minute
tenant organization org tenancy account renter
term word phrase keyword terminology expression
terminal console shell cli command-line tty bash prompt pty
terminate kill stop end abort shutdown destroy termination
terrain landscape heightmap
test spec check verify try trial experiment qa assertion unit-test e2e testcase
testnet devnet test-network
text string plaintext txt textual words wording
texture uv bitmap image-map
theme skin color-scheme appearance dark-mode palette style topic
thermostat heating hvac heater aircon air-conditioning
think reason thought reflect ponder brainstorm deliberate
thread conversation discussion replies topic chain
threat ioc attack adversary
threshold cutoff trigger-level limit
throttle rate-limit slow-down
throughput rps qps tps
thumbnail thumb preview-image poster
ticker symbol stock stock-symbol quote
ticket issue case support-request bug incident task helpdesk support-case
tide high-water low-water tidal
tile map-tile basemap
time clock hour date timestamp datetime duration
timeline history chronology feed chronological gantt roadmap
timeoff pto vacation leave sick-day absence
timeout time-out deadline timed-out
timer countdown stopwatch pomodoro
timestamp datetime time date epoch unix-time ts
timezone tz time-zone utc gmt utc-offset zone local-time dst daylight-saving
tip hint advice suggestion gratuity recommendation
title name heading headline subject caption
today current-day tonight current-date now
todo task to-do checklist reminder action-item chore
toggle switch flip enable disable turn-on turn-off
token coin jwt api-key credential bearer erc20 cryptocurrency tokenize access-token pat
toll road-charge
tool utility util tooling toolkit
top best highest leading most-popular largest biggest
topic subject theme category thread
topology network-map service-map
total sum overall aggregate count tally cumulative
tournament championship cup bracket
trace span traceback stacktrace telemetry track
track monitor follow trace watch song tune tracker
tracking waybill awb
trade buy sell swap exchange order trader deal
traffic visits visitors pageviews congestion bandwidth hits jam gridlock
trailer teaser
train fit fine-tune finetune learn rail railway
transaction tx txn payment transfer purchase trx atomic
transcode re-encode reencode convert
transcribe dictate dictation stt asr speech-recognition
transcript transcription transcribe captions subtitles speech-to-text minutes
transfer send move wire remit migrate handover reassign ach sepa
transform translate reposition
transit bus subway public-transport metro
transition move-ticket change-status
translate translation translator localize localise i18n convert interpret
transparent see-through alpha
transpose swap-axes flip-rows
trash recycle-bin bin wastebasket deleted-items recently-deleted garbage
travel trip journey flight vacation tourism commute
tree hierarchy nested outline directory-structure hierarchical
trend popular viral hot trajectory pattern tendency over-time buzzing
triage prioritize sort-out
trial study experiment free-trial evaluation demo
trigger fire invoke start activate kick-off initiate hook
trigonometry trig sine cosine tangent
trim cut clip shorten
truncate cut-off shorten empty-out
tube subway metro underground
tv television telly
tvl value-locked
tweet post status retweet microblog
two pair both double dual
txt text plaintext plain-text textfile
type kind category class sort datatype enter input keyboard key-in
unarchive restore unhide reactivate recover reopen
unassign take-off deassign
unassigned unowned ownerless
under below beneath less-than underneath
undo ctrl-z take-back revert
unfollow unfriend unsubscribe
ungroup break-apart separate
uninstall remove delete uninstallation purge
unique distinct dedupe deduplicate uniqueness uniq
unit measurement measure uom unit-of-measure metric imperial
unlock unblock unfreeze
unread unseen unopened new-mail
unsubscribe opt-out unsub
unused dead-code unreferenced orphaned
upcoming next future forthcoming soon scheduled coming
update edit modify change alter revise amend patch adjust
upgrade update bump upgradable migrate
upload attach import send push put transfer uploader put-up
upscale super-resolution enlarge upres sharpen
upsert insert-or-update merge insert update create-or-update
uptime availability sla
url link uri web-address hyperlink href website webpage endpoint short-link
usage consumption utilization use quota spend used
use usage utilize apply employ consume
user account person people member username profile customer end-user
username login handle user-name screen-name nickname account-name user-id
utils utility util helper tools
uuid guid unique-id unique-identifier id
vacuum compact defragment reclaim-space bloat robovac robot-cleaner
valid validate validity correct verify legal well-formed validation
validate sanity-check lint
validator staker block-producer
value val amount worth valuation number
var variable variant
variable var env parameter env-var locals
variance spread dispersion
variant variation mutation version option snp allele
various different multiple several assorted diverse miscellaneous
vault keychain keystore password-manager
vector embedding vec vectorize svg
vehicle car truck vin
vendor supplier seller merchant contractor
venue location place hall
verify validate check confirm verification authenticate prove
version release revision ver edition semver rev bump
vertex vert vertices
vibrate haptic buzz
video clip movie film footage recording mp4 vid reel webm mov mkv
view show see display look open viewer preview
viewport window-size screen-size
visa entry-permit travel-permit
visible shown displayed visibility viewable on-screen unhidden
visitor uniques dau mau
visual graphical visualize visualization graphic image appearance
vm virtual-machine vps guest
voice speech audio spoken speak tts vocal narration speaker
voicemail voice-message answering-machine
volatility vol iv
volume loudness sound disk storage drive vol amount-traded pvc persistent-storage louder quieter turn-up turn-down
vote upvote downvote ballot
vpn tunnel private-network
vulnerability cve vuln security-flaw weakness exploit vulnerable advisory
wait sleep pause delay await hold poll-until
wake wake-up wol
wallet crypto-wallet purse address account ewallet
wallpaper background desktop-picture
warehouse dwh depot fulfillment-center
warning warn alert caution advisory notice
warranty guarantee
watch monitor observe subscribe follow track watcher
watcher follower subscriber
watchlist watch-later tracked
watermark stamp overlay-text
waveform audio-wave
waypoint stopover via-point
weather forecast temperature rain snow wind climate humidity meteorological sunny cloudy
web internet online website www site webpage
webhook hook callback event-subscription callback-url
webinar webcast online-seminar
webpage page website site url web-page html
website site web-site webpage web url homepage
weekly per-week week every-week
weight mass weigh kg lbs pounds heavy bold
whale large-holder big-wallet
wheel whl mousewheel scroll spinner
whiteboard canvas drawing-board
whitelist allowlist safelist
whoami current-user me identity myself logged-in my-account
whois registrant rdap domain-owner registrar domain-registration
widget gadget
wifi wi-fi wlan wireless ssid hotspot
wiki knowledge-base kb docs encyclopedia documentation
wind gust breeze
window pane viewport screen popup timeframe
wireframe mockup lo-fi sketch
wishlist wish-list saved-items
withdraw withdrawal cash-out take-out retract payout
word term keyword vocabulary token docx
work job task labor labour employment
worker background-job
workflow pipeline automation flow process dag ci
workload capacity bandwidth
worklog timesheet time-entry log-hours time-spent
workout exercise training gym
workspace project team organization workbench ws working-directory
worktree working-tree working-copy
world global worldwide earth international globe
write save create compose author overwrite store writer
yaml yml
year annual yearly yr annually ytd
zone region area timezone district domain az availability-zone
zoom magnify zoom-in`;
