# Templates for sentences that differ in one cue. They are model-labelled.
#
# [A] and [B] are aspects; [Q] is one from quantities.tsv. {...} marks an opinion, in which X and Y
# are any opinion adjective, P a positive one, N a negative one, and M a word from magnitudes.tsv.
# (a/b) is a choice. After the bar, each label gives an aspect's number (0 for none), an opinion's
# number (0 for none), and the polarity: "=" as the opinion's word, "!" its reverse, or +, -, ~.
aspects: >-
  handle, lid, hinge, strap, cord, remote, motor, blade, filter, pump, nozzle, hose, valve, knob,
  timer, display, speaker, charger, adapter, antenna, mount, tripod, flash, lens, viewfinder, frame,
  seat, brake, tyre, suspension, steering, engine, dashboard, mattress, pillow, shower, lobby,
  elevator, balcony, view, breakfast, reception, parking, location, pool, staff, service, manager,
  waiter, soup, bread, dessert, sauce, salad, coffee, packaging, delivery, manual, warranty, app,
  interface, firmware, setup, installation, plot, acting, ending, soundtrack, dialogue, narration,
  gameplay, tutorial, instructor, syllabus, nurse, clinic, cabin, crew, boarding, wheel, drawer,
  shelf, cushion, finish, paint, grip, trigger, chuck, bulb, switch, thermostat, fan, tank, basket,
  tray, door, latch, lock, buckle, tent, pole, leash, collar, stroller, harness, keyboard, camera,
  microphone, battery, screen, design, build quality, sound quality, customer support, touch panel,
  water tank, power button, voice control, air flow, carrying case, room service, front desk,
  wine list, night mode, image stabilization, cruise control, user guide, return policy, dust bin,
  ice maker, seat cover, volume knob, motion sensor, travel mug, video quality, check-in process
owners: >-
  blender, kettle, printer, vacuum, stroller, hotel, car, watch, drill, heater, guitar, bike, oven
positive: >-
  good, great, nice, excellent, sturdy, reliable, comfortable, useful, impressive, pleasant, helpful,
  easy to use, solid, durable, smooth, clean, fast, accurate, responsive, convenient, decent, perfect,
  quiet, intuitive, attractive, effective, stable, friendly, tasty, fresh, spacious, secure, worth it
negative: >-
  bad, terrible, awful, poor, flimsy, slow, noisy, useless, annoying, uncomfortable, disappointing,
  confusing, ugly, dirty, unreliable, expensive, weak, horrible, clunky, loose, boring, rude, faulty,
  wobbly, bulky, awkward, difficult, cramped, bland, mediocre
templates:
  - (The/This/Its/Their) [A] (is/was/seems/feels) (very /really /quite /so ///){X}. | 1 1 =
  - The [A] (is/was) {not X}(/ at all/ enough). | 1 1 !
  - The [A] (is/was){n't X}(/ at all/ anymore/ either). | 1 1 !
  - The [A] (is/was){nt X} | 1 1 !
  - The [A] (is not/isn't/was not/wasn't) (very/that/so/really/particularly/exactly/all that) {X}. | 1 1 !
  - The [A] (is not/isn't/wasn't) too {N}. | 1 1 +
  - The [A] (is/was) (hardly/far from/anything but/no longer/never/not even close to/less than) {P}. | 1 1 -
  - The [A] (doesn't/does not/didn't) (feel/look/seem) (very /){P}. | 1 1 -
  - (That/This/It) (is not/isn't/wasn't) a (very //){X} [A]. | 1 1 !
  - Not a {X} [A](/ at all). | 1 1 !
  - I (don't/do not/didn't) (think/believe/feel) (that /)the [A] (is/was) {X}. | 1 1 !
  - I (wouldn't/can't/cannot) say (that /)the [A] is {X}. | 1 1 !
  - I (wouldn't call/didn't find/don't find/never found) the [A] {X}. | 1 1 !
  - I (think/believe/must say) the [A] is {X}. | 1 1 =
  - I (can't/couldn't) believe how {X} the [A] (is/was). | 1 1 =
  - Neither the [A] nor the [B] (is/was) {X}. | 1 1 !, 2 1 !
  - The [A] is neither {P} nor {P}. | 1 1 -, 1 2 -
  - The [A] (is/was) not (only/just) {P} but (also /){P}. | 1 1 +, 1 2 +
  - The [A] (is/was) not (only/just) {N} but (also /){N}. | 1 1 -, 1 2 -
  - Not only is the [A] {N}, it is (also /){N}. | 1 1 -, 1 2 -
  - (I had/We have had/There were/I've seen) {no (trouble/problems/issues/complaints)} with the [A]. | 1 1 +
  - (I never had/We haven't had/I didn't have) (any/a single) {(problem/issue)} with the [A]. | 1 1 +
  - (I had/We keep having/I had nothing but/I had lots of) {(trouble/problems/issues)} with the [A]. | 1 1 -
  - The [A] (does/did/would/will) {not (work/last/fit/function)}(/ at all/ anymore). | 1 1 -
  - The [A] {stopped working}(/ after a week/ in May). | 1 1 -
  - The [A] (has /)(never/not once) {(failed/leaked/jammed/crashed/disappointed)}. | 1 1 +
  - The [A] does{n't (leak/rattle/wobble/overheat/squeak/disappoint)}. | 1 1 +
  - The [A] {(broke/failed/leaks/cracked/died/rattles/jams/fell apart)}(/ after two days/ already). | 1 1 -
  - I (am/was) far from {(recommending/loving/liking/happy with/impressed by)} (this/the) [A]. | 1 1 -
  - I (do/would/can/did) {not (recommend/like/enjoy)} (this/the) [A]. | 1 1 -
  - I (really /just ///){(love/like/recommend/enjoyed)} the [A] and the [B]. | 1 1 +, 2 1 +
  - I {(love/like)} the [A] but {(hate/dislike)} the [B]. | 1 1 +, 2 2 -
  - I (can't/cannot) {recommend} (this/the) [A] (highly /)enough. | 1 1 +
  - The [A] (is/was) {X}(,/) (but/and/while/though/whereas) the [B] (is/was) {Y}. | 1 1 =, 2 2 =
  - The [A] (is/was) {not X}(,/) (but/and) the [B] (is/was) {X}. | 1 1 !, 2 2 =
  - The [A] (is/was) {X}(,/) (but/and) the [B] (is/was) {not X}. | 1 1 =, 2 2 !
  - (Although/While/Even though/Though) the [A] (is/was) {X}, the [B] (is/was) {Y}. | 1 1 =, 2 2 =
  - Despite the {X} [A], the [B] (is/was) {Y}. | 1 1 =, 2 2 =
  - The (first/old/original) [A] was {X}. The (second/new/replacement) [A] is {Y}. | 1 1 =, 2 2 =
  - "{X} [A](,/./ and/ but/) {Y} [B] | 1 1 =, 2 2 ="
  - "[A] is {X}(./,/ /...)[B] is {Y} | 1 1 =, 2 2 ="
  - "{X} [A](😍😍/ 👍/!!!/ 😡/) | 1 1 ="
  - The [A] is {X}(,/) and so (is/was) the [B]. | 1 1 =, 2 1 =
  - The [A] (is/was) {X}, as (is/was) the [B]. | 1 1 =, 2 1 =
  - The [A] is{n't X}, and neither is the [B]. | 1 1 !, 2 1 !
  - The [A](,/, the) [B] and (the /)[C] (are/were) (all /){X}. | 1 1 =, 2 1 =, 3 1 =
  - (The/This/My) OWNER's [A] (is/was) {X}. | 1 1 =
  - The [A] (on/of) this OWNER (is/was) {X}. | 1 1 =
  - The [Q] (is/was) (very /really /quite ///){M}. | 1 1 =
  - The [Q] (is/was) (rather /pretty /surprisingly /){M}. | 1 1 =
  - (Very /Really //){M} [Q]. | 1 1 =
  - The [Q] (is/was) {not M}. | 1 1 !
  - The [Q] is {M} (and/but) the [A] is {X}. | 1 1 =, 2 2 =
  - The [A] (is/was) (way /a bit /far /much //){too (sweet/soft/bright/light/big/small/firm/warm/rich/strong/simple/quiet/sensitive/long/short/smooth/fast)}(/ for me/ for my taste). | 1 1 -
  - The [A] (is/was) (overly/excessively) {(sweet/soft/bright/friendly/rich/simple/sensitive/firm)}. | 1 1 -
  - The [A] (could/should/could have/should have/needs to/ought to) BE (a bit /much //){(better/stronger/faster/cleaner/quieter/bigger/nicer/sturdier/easier/improved)}. | 1 1 -
  - The [A] (could/should/could have) BE more {P}. | 1 1 -
  - The [A] (could not/couldn't/couldn't have) BE {(better/nicer/easier/simpler)}. | 1 1 +
  - The [A] (could not/couldn't have) BE more {X}. | 1 1 =
  - (I wish/Wish/I only wish/If only/We just wish) the [A] (were/was/had been) (a little /){(longer/bigger/better/lighter/softer/brighter/quieter/stronger/cheaper)}. | 1 1 -
  - (I wish/Wish) the [A] (were/was) more {P}. | 1 1 -
  - (I wish it had/It needs/It could use/I expected/I was hoping for) a {(better/stronger/bigger/nicer)} [A]. | 1 1 -
  - (If/As long as/Provided) the [A] (is/stays) X, (I will keep it/we will see/I will let you know/I may order another). | 1 0 ~
  - I will (update this/write again/tell you) (if/whether) the [A] (is/gets/turns out) X. | 1 0 ~
  - (Is the [A] P?/I hope the [A] is P./Hopefully the [A] will be P./I wonder if the [A] is P.) | 1 0 ~
  - (Kindly/Please) (replace/fix/refund/take back/look into) (the/my/this) {(broken/faulty/damaged/cracked/leaking/defective/torn)} [A]. | 1 1 -
  - (Thanks/Thank you/Dear team), (please/kindly) note that the [A] is {N}. | 1 1 -
  - It (looks/works/sounds) like (a/any) (normal/regular/typical) OWNER. |
  - (It/The parcel/My order) (arrived/came/was sent) (on Friday/in March/yesterday/by post). |
  - I (bought/ordered/got) (it/this/one) (for my sister/last year/in June/online). |
