rules:
- id: than-predicate
  match: |
    T [form=than|then] <-[case|mark]- [] <-[<conj? obl|nmod|advcl|conj]- C [upos=ADJ, comparative()]
    C << T
    C -[nsubj|(<conj nsubj)|(<xcomp nsubj)|<acl conj?]-> S [upos=NOUN|PROPN|PRON|NUM|DET]
    C -[<conj? xcomp? (obl|nmod|(advcl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
    T << O
    without { C -[nsubj]-> []; C -[<conj nsubj conj?]-> S }
    without { O -[case]-> [form!=than|then] }
    optional { C -[xcomp|ccomp]-> F [upos=VERB] }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
- id: than-adjacent
  match: |
    C [upos=ADJ, form=/.*ier/i] < T [form=than] <-[case]- O
    C -[nsubj]-> S
  compare:
    comparing_word: C
    subject: S
    object: O
- id: than-feature
  match: |
    T [form=than] <-[case|mark]- []
    C [comparative()] << T
    C -[<amod|(<conj <amod)]-> F -[<conj? <obj|<obl]-> V -[nsubj|(<conj nsubj)|(<xcomp nsubj)]-> S
    V -[((obj|obl) conj? amod?)? (obl|nmod|(advcl|acl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
    T << O
    without { V -[nsubj]-> []; V -[<conj nsubj]-> S }
    without { O -[case]-> [form!=than] }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
- id: than-kind
  match: |
    T [form=than] <-[case|mark]- []
    C [comparative()] << T
    C -[<amod]-> K -[nsubj]-> S
    K -[amod? (obl|nmod|(advcl|acl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
    T << O
    without { O -[case]-> [form!=than] }
  compare:
    comparing_word: C
    subject: S
    object: O
- id: than-manner
  match: |
    T [form=than] <-[case|mark]- []
    C [comparative()] << T
    C -[<conj? <advmod|<obj]-> F [upos=VERB] -[nsubj|(<conj nsubj)|(<xcomp nsubj)]-> S [Person!=1]
    F -[(advmod|obj|xcomp|advcl)* (obl|nmod|(advcl nsubj)) conj?]-> O [upos=NOUN|PROPN|PRON|NUM|DET|ADJ, Case!=Nom]
    T << O
    without { F -[nsubj]-> []; F -[<conj nsubj]-> S }
    without { O -[case]-> [form!=than] }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
- id: than-liking
  match: |
    V [lemma=like|love|enjoy] -[obj]-> S
    V -[obj? advmod|amod]-> C [comparative()]
    V -[obj? (advmod|amod)? obl|nmod]-> O -[case]-> [form=than]
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: better
- id: bare-comparative
  match: |
    C [upos=ADJ, comparative()] -[nsubj]-> S [Person!=1, Person!=2]
    without { C -[aux]-> [lemma in @wishful_modals] }
    optional { C -[advcl|obl]-> [lemma=compare] -[obl]-> O }
  compare:
    comparing_word: C
    subject: S
    object: O
- id: compared-to
  match: |
    C [upos=ADJ] -[advcl|obl]-> K [form=compared] -[obl]-> O
    optional { C -[nsubj]-> S }
  compare:
    comparing_word: C
    subject: S
    object: O
- id: between
  match: |
    [form=between] <-[obl case]- C [comparative()] -[nsubj]-> S
    C -[obl conj?]-> O [upos=NOUN|PROPN]
    O.lemma != S.lemma
    O << S
  compare:
    comparing_word: C
    subject: S
    object: O
- id: as-as
  match: |
    [form=as|so] <-[advmod]- C [upos=ADJ|ADV]
    C -[<advmod|<amod|<xcomp? <obj? (obl|nmod|(advcl nsubj))]-> O [upos=NOUN|PROPN|PRON|NUM|DET, Case!=Nom]
    C << T [form=as] << O
    O -[case|(<nsubj mark)]-> T
    optional { C -[nsubj|(<advmod|<xcomp|<conj|<obj|(<amod <obj?) nsubj)]-> S }
    optional { C -[<advmod|<amod]-> F }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
    type: equative
- id: winning-verb
  match: |
    C [lemma in @winning_verbs, upos=VERB, Voice!=Pass] -[nsubj]-> S [Person!=1, Person!=2, lemma not in @negators]
    C -[obj conj?]-> O
    optional { C -[obj? obl|nmod]-> F -[case]-> [form=on|in|for|at] }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
    direction: better
- id: routs
  match: |
    C [lemma=blow|put|leave] -[obj]-> O [form=/[A-Z0-9].+/] << K [form=away|water|shame|dust]
    C -> K
    C -[nsubj]-> S [Person!=1, Person!=2]
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: better
- id: crushes
  match: |
    C [lemma=crush|destroy|demolish|top|best|kill, Voice!=Pass] -[obj]-> O [form=/[A-Z].+/]
    C -[nsubj]-> S [form=/[A-Z].+/, Person!=1, Person!=2]
    optional { C -[obj? obl|nmod]-> F -[case]-> [form=on|in|for|at] }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
    direction: better
- id: leads
  match: |
    C [lemma in @winning_phrases] -[<obj? nsubj]-> S [Person!=1, Person!=2]
    C -[obl|nmod]-> O [upos=NOUN|PROPN|PRON, lemma not in @non_rival_nouns, Person!=1, Person!=2]
    O -[case]-> [form=over|of|above|around|from|against]
    optional { C -[obl|(obl nmod)]-> F -[case]-> [form=on|in] }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
    direction: better
- id: lags
  match: |
    C [lemma in @losing_phrases] -[nsubj]-> S [Person!=1, Person!=2]
    C -[amod|advmod|xcomp|obl? obl|nmod]-> O [upos=NOUN|PROPN|PRON, lemma not in @non_rival_nouns]
    O -[case]-> [form=to|with|behind|of|from|below|beside|against]
    optional { C -[obl|(obl nmod)]-> F [lemma!=comparison] -[case]-> [form=on|in] }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
    direction: worse
- id: no-match
  match: |
    C [lemma in @no_match_phrases] -[advmod|det|(obj det)]-> [lemma in @negators]
    C -[nsubj|(<obj nsubj)]-> S [Person!=1, Person!=2]
    C -[advmod|xcomp|obj? obj|obl|nmod]-> O [form=/[A-Z].+/]
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: better
- id: nothing-beats
  match: '[form=nothing] <-[nsubj]- C [lemma in @winning_verbs] -[obj]-> S'
  compare:
    comparing_word: C
    subject: S
    type: superlative
    direction: worse
- id: beaten-by
  match: |
    C [lemma in @winning_verbs] -[nsubj:pass]-> S
    C -[obl]-> O -[case]-> [form=by]
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: worse
- id: prefer
  match: |
    C [lemma in @choosing_verbs] -[obj|nsubj:pass]-> S
    C -[obj? obl|nmod|xcomp|conj]-> O -[case|cc]-> P [form=over|to|rather]
    without { C [lemma!=prefer]; P [form=to] }
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: better
- id: upgraded
  match: |
    C [lemma=upgrade, upos=VERB] -[obl]-> O -[case]-> [form=from]
    C -[obl? obl|nmod]-> S -[case]-> [form=to]
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: better
- id: advise
  match: |
    C [lemma=go|buy|get|choose|pick, Mood=Imp] -[obj|obl]-> S [upos=NOUN|PROPN|PRON]
    C -[obj|obl? obl|nmod]-> O -[case]-> P [form=instead]
    S << P
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: better
- id: ranked
  match: |
    C [lemma in @ranking_words] -[nsubj]-> S
    C -[obl|nmod]-> O -[case]-> [form=to|over|from]
  compare:
    comparing_word: C
    subject: S
    object: O
- id: alike
  match: |
    C [lemma in @likeness_words] -[(<amod <obj?)? obl|nmod]-> O -[case]-> P [form=as|to|with]
    C << P
    C -[nsubj|(<amod <obj? nsubj)]-> S
    optional { C -[<amod]-> F }
  compare:
    comparing_word: C
    subject: S
    object: O
    feature: F
    direction: equal
- id: equally
  match: '[form=equally] <-[advmod]- C [upos=ADJ] -[nsubj]-> S -[conj]-> O'
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: equal
- id: unlike
  match: |
    C [lemma in @difference_words] -[nsubj]-> S
    C -[obl]-> O -[case]-> [form=from|than|to]
  compare:
    comparing_word: C
    subject: S
    object: O
    direction: different
- id: superlative
  match: |
    C [upos=ADJ, superlative()]
    C -[nsubj|(<amod <obj? nsubj)]-> S [Person!=1, Person!=2]
    optional { C -[<amod]-> F [deprel=obj] }
  compare:
    comparing_word: C
    subject: S
    feature: F
    type: superlative
- id: set-phrase
  match: |
    C [lemma in @false_comparatives]
    without { C [form=sooner|further] < [form=than] }
  veto:
    comparing_word: C
- id: amount
  match: |
    T [form=than] <-[case|fixed]- [] <-[(advmod|nummod)*]- M [lemma in @measure_nouns]
    C [comparative()] < T
  veto:
    comparing_word: C
- id: number-or-degree
  match: C [form=more|less|fewer] < [form=than] < N [upos=NUM|SYM|ADJ|ADV]
  veto:
    comparing_word: C
- id: some-more
  match: |
    C [form=more]
    without { C << [form=than|then|compared] }
    without { C < [upos=ADJ|ADV|VERB] }
    without { C [deprel=amod, first()] }
    without { [upos!=NUM, form!=for|any|some|few] < C [deprel=amod] }
    without { C -[<amod? <conj? <obj|<advmod <conj? nsubj]-> [Person!=1, Person!=2] }
  veto:
    comparing_word: C
- id: had-better
  match: |
    [form=had|"'d"|you|they|we] < C [form=better|best]
    without { C -[<amod <conj? <obj]-> [form=had] }
  veto:
    comparing_word: C
- id: as-well-as
  match: '[form=as, deprel=cc] < C [form=well]'
  veto:
    comparing_word: C
- id: as-long-as
  match: '[form=as|so] < C [form=long|soon|far|much] < [form=as, deprel!=case]'
  veto:
    comparing_word: C
- id: rather-than
  match: |
    R [form=rather|other] < [form=than]
    C [lemma in @choosing_verbs, lemma!=prefer|recommend] << R
  veto:
    comparing_word: C
- id: the-more
  match: '[form=the] < C [form=more|less|longer] < [Case=Nom]'
  veto:
    comparing_word: C
- id: the-better
  match: |
    [form=the] < [Degree=Cmp, deprel!=amod] << T [form=the]
    T < C [Degree=Cmp, deprel!=amod]
  veto:
    comparing_word: C
- id: age-of-kin
  match: C [form=older|younger|oldest|youngest|elder|eldest, deprel=amod] -[<amod]-> [lemma=son|daughter|child|kid|brother|sister|boy|girl]
  veto:
    comparing_word: C
- id: wished-degree
  match: |
    C [comparative()] -[((<amod <obj?)|<advmod)? aux|<ccomp]-> [lemma=could|should|wish]
    without { C << [form=than] }
  veto:
    comparing_word: C
