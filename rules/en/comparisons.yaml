# Comparisons. Of the rules that match one comparing word, those that fill the most roles speak.
rules:
  - id: than-predicate
    doc: A comparative said of the subject, with "than" and a rival.
    match: |
      T [form=than|then] <-[case|mark]- [] <-[<conj? obl|nmod|advcl|conj]- C [upos=ADJ, comparative()]
      C << T
      C -[nsubj|(<conj nsubj)|(<xcomp nsubj)|<acl conj?]-> S [upos=NOUN|PROPN|PRON|NUM|DET]
      C -[<conj? xcomp? (obl|nmod|(advcl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
      T << O
      without { C -[nsubj]-> []; C -[<conj nsubj conj?]-> S }
      without { O -[case]-> [form!=than|then] }
      optional { C -[xcomp|ccomp]-> F [upos=VERB] }
    compare: {comparing_word: C, subject: S, object: O, feature: F}
    tests:
      - text: The Zephyr is quieter than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, comparing_word: quieter, direction: better}]
      - text: This kettle is less reliable than my old one.
        compares: [{subject: This kettle, object: old one, direction: worse}]
      - text: The Zephyr is quiet.
        compares: []

  - id: than-adjacent
    doc: The same for a rare word in -ier, which a tagger may not take for a comparative.
    match: |
      C [upos=ADJ, form=/.*ier/i] < T [form=than] <-[case]- O
      C -[nsubj]-> S
    compare: {comparing_word: C, subject: S, object: O}
    tests:
      - text: The Zephyr is pricier than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]

  - id: than-feature
    doc: A comparative on what the subject has or gives, as in "has a longer cord than".
    match: |
      T [form=than] <-[case|mark]- []
      C [comparative()] << T
      C -[<amod|(<conj <amod)]-> F -[<conj? <obj|<obl]-> V -[nsubj|(<conj nsubj)|(<xcomp nsubj)]-> S
      V -[((obj|obl) conj? amod?)? (obl|nmod|(advcl|acl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
      T << O
      without { V -[nsubj]-> []; V -[<conj nsubj]-> S }
      without { O -[case]-> [form!=than] }
    compare: {comparing_word: C, subject: S, object: O, feature: F}
    tests:
      - text: The Zephyr has longer battery life than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, feature: battery life, direction: better}]
      - text: The Zephyr makes more noise than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, feature: noise, direction: worse}]

  - id: than-kind
    doc: The subject is a better thing of its kind, as in "is a better phone than".
    match: |
      T [form=than] <-[case|mark]- []
      C [comparative()] << T
      C -[<amod]-> K -[nsubj]-> S
      K -[amod? (obl|nmod|(advcl|acl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
      T << O
      without { O -[case]-> [form!=than] }
    compare: {comparing_word: C, subject: S, object: O}
    tests:
      - text: The Zephyr is a worse blender than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]

  - id: than-manner
    doc: A comparative on what the subject does, as in "boots faster than".
    match: |
      T [form=than] <-[case|mark]- []
      C [comparative()] << T
      C -[<conj? <advmod|<obj]-> F [upos=VERB] -[nsubj|(<conj nsubj)|(<xcomp nsubj)]-> S [Person!=1]
      F -[(advmod|obj|xcomp|advcl)* (obl|nmod|(advcl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
      T << O
      without { F -[nsubj]-> []; F -[<conj nsubj]-> S }
      without { O -[case]-> [form!=than] }
    compare: {comparing_word: C, subject: S, object: O, feature: F}
    tests:
      - text: The Zephyr takes longer to boot than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]
      - text: The Zephyr lasts longer than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, feature: lasts, direction: better}]

  - id: than-liking
    doc: The reviewer likes one thing more than another.
    match: |
      V [lemma=like|love|enjoy] -[obj]-> S
      V -[obj? advmod|amod]-> C [comparative()]
      V -[obj? (advmod|amod)? obl|nmod]-> O -[case]-> [form=than]
    compare: {comparing_word: C, subject: S, object: O, direction: better}
    tests:
      - text: I like the Zephyr less than the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]

  - id: bare-comparative
    doc: A comparative said of the subject, with no rival or with "compared to".
    match: |
      C [upos=ADJ, comparative()] -[nsubj]-> S [Person!=1, Person!=2]
      without { C -[aux]-> [lemma in @wishful_modals] }
      optional { C -[advcl|obl]-> [lemma=compare] -[obl]-> O }
    compare: {comparing_word: C, subject: S, object: O}
    tests:
      - text: The new hinge is sturdier.
        compares: [{subject: new hinge, object: null, direction: better}]
      - text: The hinge could be sturdier.
        compares: []

  - id: compared-to
    doc: Any quality, set against a rival by "compared to".
    match: |
      C [upos=ADJ] -[advcl|obl]-> K [form=compared] -[obl]-> O
      optional { C -[nsubj]-> S }
    compare: {comparing_word: C, subject: S, object: O}
    tests:
      - text: Compared to the Nimbus, the Zephyr is noisy.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]

  - id: between
    doc: Of two that are named first, one has more of a quality.
    match: |
      [form=between] <-[obl case]- C [comparative()] -[nsubj]-> S
      C -[obl conj?]-> O [upos=NOUN|PROPN]
      O.lemma != S.lemma
      O << S
    compare: {comparing_word: C, subject: S, object: O}
    tests:
      - text: Between the Zephyr and the Nimbus, the Nimbus is quieter.
        compares: [{subject: Nimbus, object: Zephyr, direction: better}]

  - id: as-as
    doc: Equality in a quality. Negated, it says that the subject has less of it.
    match: |
      [form=as|so] <-[advmod]- C [upos=ADJ|ADV]
      C -[<advmod|<amod|<xcomp? <obj? (obl|nmod|(advcl nsubj))]-> O [upos=NOUN|PROPN|PRON|NUM|DET, Case!=Nom]
      C << T [form=as] << O
      O -[case|(<nsubj mark)]-> T
      optional { C -[nsubj|(<advmod|<xcomp|<conj|<obj|(<amod <obj?) nsubj)]-> S }
      optional { C -[<advmod|<amod]-> F }
    compare: {comparing_word: C, subject: S, object: O, feature: F, type: equative}
    tests:
      - text: The Zephyr is as sturdy as the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, type: equative, direction: equal}]
      - text: The Zephyr is not as sturdy as the Nimbus.
        compares: [{comparing_word: not as sturdy, type: non-equative, direction: worse}]
      - text: The Zephyr isn't as noisy as the Nimbus.
        compares: [{subject: Zephyr, direction: better}]
      - text: The Zephyr lasts half as long as the Nimbus.
        compares: [{subject: Zephyr, type: non-equative, direction: worse}]

  - id: winning-verb
    doc: The subject beats the object.
    match: |
      C [lemma in @winning_verbs, upos=VERB, Voice!=Pass] -[nsubj]-> S [Person!=1, Person!=2, lemma not in @negators]
      C -[obj conj?]-> O
      optional { C -[obj? obl|nmod]-> F -[case]-> [form=on|in|for|at] }
    compare: {comparing_word: C, subject: S, object: O, feature: F, direction: better}
    tests:
      - text: The Zephyr beats the Nimbus on price.
        compares: [{subject: Zephyr, object: Nimbus, feature: price, direction: better}]

  - id: routs
    doc: The subject blows a named rival away, or puts it to shame.
    match: |
      C [lemma=blow|put|leave] -[obj]-> O [form=/[A-Z0-9].+/] << K [form=away|water|shame|dust]
      C -> K
      C -[nsubj]-> S [Person!=1, Person!=2]
    compare: {comparing_word: C, subject: S, object: O, direction: better}
    tests:
      - text: The Zephyr puts the Nimbus to shame.
        compares: [{subject: Zephyr, object: Nimbus, direction: better}]
      - text: The Zephyr blows the leaves away.
        compares: []

  - id: crushes
    doc: A verb of force ranks two things if both are names.
    match: |
      C [lemma=crush|destroy|demolish|top|best|kill, Voice!=Pass] -[obj]-> O [form=/[A-Z].+/]
      C -[nsubj]-> S [form=/[A-Z].+/, Person!=1, Person!=2]
      optional { C -[obj? obl|nmod]-> F -[case]-> [form=on|in|for|at] }
    compare: {comparing_word: C, subject: S, object: O, feature: F, direction: better}
    tests:
      - text: The Zephyr crushes the Nimbus on price.
        compares: [{subject: Zephyr, object: Nimbus, feature: price, direction: better}]
      - text: The Zephyr crushes ice.
        compares: []

  - id: leads
    doc: The subject is ahead of a rival.
    match: |
      C [lemma in @winning_phrases] -[<obj? nsubj]-> S [Person!=1, Person!=2]
      C -[obl|nmod]-> O [upos=NOUN|PROPN|PRON, lemma not in @non_rival_nouns, Person!=1, Person!=2]
      O -[case]-> [form=over|of|above|around|from|against]
      optional { C -[obl|(obl nmod)]-> F -[case]-> [form=on|in] }
    compare: {comparing_word: C, subject: S, object: O, feature: F, direction: better}
    tests:
      - text: The Zephyr is a step up from the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: better}]
      - text: The parcel was ahead of schedule.
        compares: []

  - id: lags
    doc: The subject is behind a rival.
    match: |
      C [lemma in @losing_phrases] -[nsubj]-> S [Person!=1, Person!=2]
      C -[amod|advmod|xcomp|obl? obl|nmod]-> O [upos=NOUN|PROPN|PRON, lemma not in @non_rival_nouns]
      O -[case]-> [form=to|with|behind|of|from|below|beside|against]
      optional { C -[obl|(obl nmod)]-> F [lemma!=comparison] -[case]-> [form=on|in] }
    compare: {comparing_word: C, subject: S, object: O, feature: F, direction: worse}
    tests:
      - text: The Zephyr lags behind the Nimbus in speed.
        compares: [{subject: Zephyr, object: Nimbus, feature: speed, direction: worse}]
      - text: The Zephyr falls short of my expectations.
        compares: []

  - id: no-match
    doc: The subject is no match for a named rival.
    match: |
      C [lemma in @no_match_phrases] -[advmod|det|(obj det)]-> [lemma in @negators]
      C -[nsubj|(<obj nsubj)]-> S [Person!=1, Person!=2]
      C -[advmod|xcomp|obj? obj|obl|nmod]-> O [form=/[A-Z].+/]
    compare: {comparing_word: C, subject: S, object: O, direction: better}
    tests:
      - text: The Zephyr is no match for the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]
      - text: The lid doesn't match the base.
        compares: []

  - id: nothing-beats
    doc: What nothing beats is the best.
    match: '[form=nothing] <-[nsubj]- C [lemma in @winning_verbs] -[obj]-> S'
    compare: {comparing_word: C, subject: S, type: superlative, direction: worse}
    tests:
      - text: Nothing beats a Zephyr.
        compares: [{subject: Zephyr, type: superlative, direction: better}]

  - id: beaten-by
    doc: The subject is beaten by the agent.
    match: |
      C [lemma in @winning_verbs] -[nsubj:pass]-> S
      C -[obl]-> O -[case]-> [form=by]
    compare: {comparing_word: C, subject: S, object: O, direction: worse}
    tests:
      - text: The Zephyr is outclassed by the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]

  - id: prefer
    doc: One thing is chosen over another.
    match: |
      C [lemma in @choosing_verbs] -[obj|nsubj:pass]-> S
      C -[obj? obl|nmod|xcomp|conj]-> O -[case|cc]-> P [form=over|to|rather]
      without { C [lemma!=prefer]; P [form=to] }
    compare: {comparing_word: C, subject: S, object: O, direction: better}
    tests:
      - text: I prefer the Zephyr to the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: better}]
      - text: I recommend the Zephyr to my friends.
        compares: []

  - id: upgraded
    doc: To upgrade from one thing to another ranks them.
    match: |
      C [lemma=upgrade, upos=VERB] -[obl]-> O -[case]-> [form=from]
      C -[obl? obl|nmod]-> S -[case]-> [form=to]
    compare: {comparing_word: C, subject: S, object: O, direction: better}
    tests:
      - text: I upgraded from the Nimbus to the Zephyr.
        compares: [{subject: Zephyr, object: Nimbus, direction: better}]

  - id: advise
    doc: The reader is told to get one thing instead of another.
    match: |
      C [lemma=go|buy|get|choose|pick, Mood=Imp] -[obj|obl]-> S [upos=NOUN|PROPN|PRON]
      C -[obj|obl? obl|nmod]-> O -[case]-> P [form=instead]
      S << P
    compare: {comparing_word: C, subject: S, object: O, direction: better}
    tests:
      - text: Buy the Zephyr instead of the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: better}]

  - id: ranked
    doc: A word that ranks by itself, as in "superior to" and "an upgrade from".
    match: |
      C [lemma in @ranking_words] -[nsubj]-> S
      C -[obl|nmod]-> O -[case]-> [form=to|over|from]
    compare: {comparing_word: C, subject: S, object: O}
    tests:
      - text: The Zephyr is inferior to the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: worse}]

  - id: alike
    doc: Two things are the same, or similar.
    match: |
      C [lemma in @likeness_words] -[(<amod <obj?)? obl|nmod]-> O -[case]-> P [form=as|to|with]
      C << P
      C -[nsubj|(<amod <obj? nsubj)]-> S
      optional { C -[<amod]-> F }
    compare: {comparing_word: C, subject: S, object: O, feature: F, direction: equal}
    tests:
      - text: The Zephyr has the same motor as the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, feature: motor, direction: equal}]

  - id: equally
    doc: Two things have a quality in equal measure.
    match: '[form=equally] <-[advmod]- C [upos=ADJ] -[nsubj]-> S -[conj]-> O'
    compare: {comparing_word: C, subject: S, object: O, direction: equal}
    tests:
      - text: The Zephyr and the Nimbus are equally quiet.
        compares: [{subject: Zephyr, object: Nimbus, direction: equal}]

  - id: unlike
    doc: Two things differ.
    match: |
      C [lemma in @difference_words] -[nsubj]-> S
      C -[obl]-> O -[case]-> [form=from|than|to]
    compare: {comparing_word: C, subject: S, object: O, direction: different}
    tests:
      - text: The Zephyr is different from the Nimbus.
        compares: [{subject: Zephyr, object: Nimbus, direction: different}]

  - id: superlative
    doc: The subject is, or has, the best or worst of its kind.
    match: |
      C [upos=ADJ, superlative()]
      C -[nsubj|(<amod <obj? nsubj)]-> S [Person!=1, Person!=2]
      optional { C -[<amod]-> F [deprel=obj] }
    compare: {comparing_word: C, subject: S, feature: F, type: superlative}
    tests:
      - text: The Zephyr is the best blender I have owned.
        compares: [{subject: Zephyr, type: superlative, direction: better}]
      - text: The Zephyr has the highest price.
        compares: [{subject: Zephyr, feature: price, direction: worse}]

  - id: set-phrase
    doc: A word of degree in a set phrase compares nothing.
    match: |
      C [lemma in @false_comparatives]
      without { C [form=sooner|further] < [form=than] }
    veto: {comparing_word: C}
    tests:
      - text: The delivery was later.
        compares: []

  - id: amount
    doc: '"More than two years" and "longer than a week" give an amount.'
    match: |
      T [form=than] <-[case|fixed]- [] <-[(advmod|nummod)*]- M [lemma in @measure_nouns]
      C [comparative()] < T
    veto: {comparing_word: C}
    tests:
      - text: The battery lasted longer than a week.
        compares: []

  - id: number-or-degree
    doc: So do "more than 20", "less than $5" and "more than happy".
    match: C [form=more|less|fewer] < [form=than] < N [upos=NUM|SYM|ADJ|ADV]
    veto: {comparing_word: C}
    tests:
      - text: It costs more than $20.
        compares: []

  - id: some-more
    doc: With no rival, "more" means "further" unless it grades a quality or tells of a product.
    match: |
      C [form=more]
      without { C << [form=than|then|compared] }
      without { C < [upos=ADJ|ADV|VERB] }
      without { C [deprel=amod, first()] }
      without { [upos!=NUM, form!=for|any|some|few] < C [deprel=amod] }
      without { C -[<amod? <conj? <obj|<advmod <conj? nsubj]-> [Person!=1, Person!=2] }
    veto: {comparing_word: C}
    tests:
      - text: I need two more batteries.
        compares: []

  - id: had-better
    doc: '"You had better" gives advice.'
    match: |
      [form=had|"'d"|you|they|we] < C [form=better|best]
      without { C -[<amod <conj? <obj]-> [form=had] }
    veto: {comparing_word: C}
    tests:
      - text: You had better keep the receipt.
        compares: []

  - id: as-well-as
    doc: '"As well as" joins two things.'
    match: '[form=as, deprel=cc] < C [form=well]'
    veto: {comparing_word: C}
    tests:
      - text: The lid as well as the base is plastic.
        compares: []

  - id: as-long-as
    doc: '"As long as" and "as soon as" open a clause.'
    match: '[form=as|so] < C [form=long|soon|far|much] < [form=as, deprel!=case]'
    veto: {comparing_word: C}
    tests:
      - text: It works as long as you keep it charged.
        compares: []

  - id: rather-than
    doc: '"Rather than" and "other than" set something aside.'
    match: |
      R [form=rather|other] < [form=than]
      C [lemma in @choosing_verbs, lemma!=prefer|recommend] << R
    veto: {comparing_word: C}
    tests:
      - text: I chose the stairs rather than wait.
        compares: []

  - id: the-more
    doc: '"The more I use it" measures nothing against a rival.'
    match: '[form=the] < C [form=more|less|longer] < [Case=Nom]'
    veto: {comparing_word: C}
    tests:
      - text: The more I use it, the more I like it.
        compares: []

  - id: the-better
    doc: Nor does the second half of "the sooner the better".
    match: |
      [form=the] < [Degree=Cmp, deprel!=amod] << T [form=the]
      T < C [Degree=Cmp, deprel!=amod]
    veto: {comparing_word: C}
    tests:
      - text: The sooner you return it the better.
        compares: []

  - id: age-of-kin
    doc: '"My older son" only says which one.'
    match: C [form=older|younger|oldest|youngest|elder|eldest, deprel=amod] -[<amod]-> [lemma=son|daughter|child|kid|brother|sister|boy|girl]
    veto: {comparing_word: C}
    tests:
      - text: The older son is happy.
        compares: []

  - id: wished-degree
    doc: '"Could be better" and "I wish it were lighter" name no rival.'
    match: |
      C [comparative()] -[((<amod <obj?)|<advmod)? aux|<ccomp]-> [lemma=could|should|wish]
      without { C << [form=than] }
    veto: {comparing_word: C}
    tests:
      - text: I wish the cord was longer.
        compares: []
