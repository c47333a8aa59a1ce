/** Synonyms of operations, in the format that `synonyms.ts` describes. */
export const VERB_SYNONYMS = `
create add new make insert generate register open set-up submit start
create write compose draft
get read fetch retrieve show view see display load look-at check inspect describe obtain print
open get read
list enumerate browse show all
list get
list search
find detect identify
search find query lookup look-up look-for locate seek grep filter discover
update edit modify change set patch alter revise amend adjust replace overwrite fix rename customize rewrite
replace overwrite rewrite substitute
delete remove erase destroy drop discard trash purge get-rid-of clear wipe forget throw-away kick-out
write save store persist put record remember memorize
send post publish notify tell announce message
reply respond answer comment
run execute trigger invoke launch start evaluate kick-off call
start begin
stop cancel abort terminate kill halt end shut-down shutdown
pause suspend disable deactivate turn-off
resume unpause enable activate turn-on
retry rerun restart again replay
restart reboot reload
refresh reload rebuild reindex regenerate sync
close resolve finish complete done shut dismiss
copy duplicate clone fork
move relocate transfer
switch change select
cancel delete revoke withdraw
upload attach import
download export
export save write
merge combine join concatenate
append add
compare diff difference
validate verify check lint test audit
scan check detect
analyze examine inspect diagnose investigate audit
convert transform translate
navigate go-to visit open browse
click press tap push
type fill enter input
select choose pick
wait sleep delay
scrape extract
subscribe watch follow monitor
approve accept confirm
reject decline deny refuse
assign delegate allocate
invite add
share grant give permit
link connect associate relate
unlink disconnect detach
undo revert rollback roll-back restore recover
deploy release ship publish
schedule plan book reserve
sort order rank
count number how-many total
summarize summary overview outline
calculate compute
buy purchase order
login sign-in log-in authenticate auth
login connect
logout sign-out log-out
resize scale
trim cut crop truncate
install set-up
raise provision spin-up spawn onboard initialize init scaffold establish launch define build > create
file-bug file-ticket file-issue report-bug log-bug > create-issue create-ticket
jot note-down write-down leave > add create
put insert attach include enroll > add
grab pull dump peek preview tell-me give-me pull-up bring-up look > get read list show
view see display get > list
recall remind > search retrieve memory
remember memorize > memory add create store
google > web-search
browse explore > search list
tweak correct bump reword reconfigure configure reassign reschedule postpone extend mark > update set modify
increase decrease lower reduce grow shrink > scale resize update set
rename > move title name
reopen > state status update
reassign assign > assignee update
assign > set add
tear-down take-out take-down take-off clean-up cleanup prune flush evict deprovision offboard wipe-out > delete remove
unassign unset unlink detach uninstall unregister expire invalidate > remove delete revoke
unwatch unfollow unsubscribe mute silence snooze > subscription ignore
ban > block suspend
archive > delete close
quit exit > close stop
interrupt > stop cancel
freeze hold switch-off > pause disable deactivate
continue wake switch-on reactivate > resume unpause enable activate start
enable disable turn-on turn-off > toggle
bounce recycle > restart
fire exec eval perform > run execute evaluate trigger
dm ping forward broadcast > send post
tweet > post
ask > request query question
hit > press click
mouse-over mouseover > hover
reload refresh > navigate
emulate simulate mock pretend spoof throttle
crawl spider
scrape > crawl fetch
download > fetch get content
import ingest load index
backup back-up snapshot dump
compress zip gzip
decompress unzip extract unpack
encrypt encode
decrypt decode
transcribe transcript speech-to-text stt caption subtitle
speak read-aloud narrate voiceover > speech tts audio
tts text-to-speech
draw render paint visualize plot > generate create chart image
format prettify beautify
reorder rearrange sort reprioritize
upgrade update
migrate port
redeploy roll-out promote go-live > deploy publish release
land squash > merge
rebase > update-branch
checkout check-out > switch branch
sign-off lgtm > approve review
acknowledge ack
escalate > priority update
star favorite bookmark
upvote thumbs-up react emoji > reaction vote
annotate > note comment annotation
refund reimburse money-back
pay > payment charge
buy sell > trade order
swap exchange trade convert
transfer send wire withdraw
predict forecast estimate
classify categorize label
recommend suggest autocomplete
improve optimize tune speed-up
troubleshoot debug diagnose
benchmark profile measure
explain describe
think reason reflect brainstorm
research investigate
tail stream > log
tunnel > port-forward proxy
ping > health check
ls > list-directory list-file
cat > read-file
mkdir > create-directory
rm rmdir del > delete remove
mv > move rename
cp > copy
ps > list-process list-container
curl wget > fetch http-request
empty truncate > clear delete reset
reset > clear default
clear > reset
open > load navigate
load > open
add > apply set push
append prepend enqueue > push
dequeue > pop
increment decrement bump > increment
text > send-message
reply > send-message
schedule book > create-event
log track record
listen > subscribe
walk travel > move navigate
go-back previous > back
post > create
start > create
set-up > configure initialize
export > convert
flag > detect mark
lock protect secure encrypt
unlock unprotect decrypt
hide > visibility
split divide separate
dedupe deduplicate deduplication > duplicate distinct unique
exclude ignore skip omit
allow permit whitelist allowlist
blacklist blocklist denylist > block
kick > remove
leave > remove exit
forget > delete
mark > label
resend > send
swipe scroll
drag > move
zoom > scale
rotate > orientation
launch > open
close > terminate stop
turn > convert
parse decode
embed > insert add
highlight bold italic underline > format style
shorten > truncate summarize
pin > lock
replicate mirror > copy sync
sum total > add
add plus > sum
minus difference > subtract
times product > multiply
quotient > divide
graph chart > plot
solve > calculate compute
preview > thumbnail render
play > start
test > run check
poll > wait status`;
