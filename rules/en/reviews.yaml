# Ways in which English reviews tie an opinion to its aspect, beyond the universal rules.
rules:
  - id: feeling-about
    doc: A feeling, or a noun of praise or trouble, names its cause after a preposition.
    match: |
      O [lemma in @opinions.listed, upos=ADJ|VERB|NOUN] -[obl|nmod conj?]-> A [upos=NOUN|PROPN]
      A -[<conj? case]-> [lemma=with|about|by]
      without { O -[nsubj|obj]-> [upos=NOUN|PROPN, lemma not in @general_words] }
      without { O [upos=VERB, lemma=work|fit] }
    emit: {aspect: A, opinion: O}
    learn: {aspects: A}
    tests:
      - text: I am very happy with the suction.
        expect: [[suction, happy, positive]]
      - text: We have had no problems with the pump.
        expect: [[pump, problems, positive]]

  - id: has-trouble
    doc: What has a problem is complained of.
    match: |
      O [lemma in @opinions.listed, upos=NOUN] <-[obj]- V [lemma=have|give|cause|develop]
      V -[nsubj]-> A [upos=NOUN|PROPN]
    emit: {aspect: A, opinion: O}
    tests:
      - text: The firmware has bugs.
        expect: [[firmware, bugs, negative]]

  - id: lack-of
    doc: What is lacking is complained of.
    match: O [lemma=lack|absence|shortage] -[nmod conj?]-> A [upos=NOUN]
    emit: {aspect: A, opinion: O, polarity: negative}
    tests:
      - text: I noticed a lack of padding.
        expect: [[padding, lack, negative]]

  - id: kind-of
    doc: An opinion of a piece, or of some or all, of something is about that thing.
    match: |
      O [lemma in @opinions, upos=ADJ|VERB] -[<amod|(<conj? nsubj)|obj]-> H [lemma in @quantifiers]
      H -[nmod conj?]-> A [upos=NOUN|PROPN]
      A -[<conj? case]-> [lemma=of]
    emit: {aspect: A, opinion: O}
    tests:
      - text: It is a fine piece of cabinetry.
        expect: [[cabinetry, fine, positive]]
      - text: All of the drawers are wobbly.
        expect: [[drawers, wobbly, negative]]

  - id: verb-aspect
    doc: In "easy to clean", the activity is the aspect, unless a noun is the subject.
    match: |
      O [upos=ADJ, lemma in @ease_adjectives] -[xcomp|advcl|ccomp|csubj conj?]-> A [upos=VERB, VerbForm=Inf]
      without { O -[<conj? nsubj]-> [upos=NOUN, lemma not in @general_words] }
      without { O <-[amod]- [] }
      without { A -[obj|xcomp]-> [upos!=PRON] }
      without { A [lemma=be|get|go|see|say|tell|have|do] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: It is easy to clean.
        expect: [[clean, easy, positive]]
      - text: It was hard to set up.
        expect: [[set up, hard, negative]]

  - id: easy-to
    doc: Where the activity has an object, that is the aspect.
    match: |
      O [upos=ADJ, lemma in @ease_adjectives] -[csubj|xcomp|ccomp]-> V [VerbForm=Inf] -[obj]-> A [upos=NOUN]
      without { O -[<conj? nsubj]-> [upos=NOUN] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: It is hard to read the dial.
        expect: [[dial, hard, negative]]

  - id: verb-manner
    doc: How "it" does something is an opinion of that activity.
    match: |
      A [upos=VERB, lemma in @product_activities] -[advmod|xcomp conj?]-> O [lemma in @opinions.listed, upos=ADJ|ADV]
      without { A -[<conj? nsubj]-> [upos=NOUN, lemma not in @general_words] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: It charges quickly.
        expect: [[charges, quickly, positive]]

  - id: priced
    doc: In "reasonably priced", the participle is the aspect.
    match: A [form=priced] -[advmod]-> O [lemma in @opinions.listed]
    emit: {aspect: A, opinion: O}
    tests:
      - text: It is reasonably priced.
        expect: [[priced, reasonably, positive]]

  - id: participle-manner
    doc: How a thing is made or done is an opinion of the thing.
    match: |
      O [lemma in @opinions.listed, upos=ADV] <-[advmod]- V [VerbForm=Part, form!=priced]
      V -[<amod|(<conj? nsubj)]-> A [upos=NOUN|PROPN]
    emit: {aspect: A, opinion: O}
    tests:
      - text: It has poorly stitched seams.
        expect: [[seams, poorly, negative]]

  - id: stopped-working
    doc: What stops or refuses to do something good is complained of.
    match: |
      V [lemma in @negating_verbs] -[xcomp]-> O [lemma in @opinions.listed]
      V -[nsubj]-> A [upos=NOUN|PROPN]
    emit: {aspect: A, opinion: [O, V], kind: event}
    tests:
      - text: The pump stopped working.
        expect: [[pump, stopped working, negative]]

  - id: keeps-failing
    doc: What keeps or starts doing something is the subject of that too.
    match: |
      V [lemma=keep|start|begin|tend|seem|continue] -[xcomp]-> O [lemma in @opinions.listed]
      V -[nsubj]-> A [upos=NOUN|PROPN]
    emit: {aspect: A, opinion: O}
    tests:
      - text: The tank keeps leaking.
        expect: [[tank, leaking, negative]]

  - id: so-is
    doc: '"And so is X" and "as is X" say the same of X.'
    match: |
      O [lemma in @opinions, upos=ADJ] << S [form=so|as|neither|nor] < B [lemma=be]
      B << A [upos=NOUN|PROPN, deprel=nsubj|conj|advcl|parataxis|obj]
      without { B << [upos=ADJ|VERB|PUNCT|ADP] << A }
      without { O << [upos=NOUN|VERB] << S }
    emit: {aspect: A, opinion: O}
    tests:
      - text: The lid is flimsy and so is the handle.
        expect: [[handle, flimsy, negative]]

  - id: not-enough
    doc: A quality that is marked as insufficient is an opinion, though no lexicon lists it.
    match: O [in scope.insufficient, upos=ADJ] -[nsubj conj?]-> A [upos=NOUN|PROPN]
    emit: {aspect: A, opinion: O}
    tests:
      - text: The salsa was not spicy enough.
        expect: [[salsa, spicy, negative]]

  - id: exception
    doc: A noun that is marked as excepted from an opinion is an aspect of that opinion.
    match: |
      A [in scope.excepted, upos=NOUN] <-[obj|advmod? obl|nmod|conj]- O [lemma in @opinions, upos=ADJ|VERB]
      O << A
    emit: {aspect: A, opinion: O}
    tests:
      - text: Everything was great except the parking.
        expect: [[parking, great, negative]]
      - text: I loved the pool but not the gym.
        expect: [[gym, loved, negative]]
      - text: The food was awful apart from the bread.
        expect: [[bread, awful, positive]]

  - id: fragment
    doc: A noun and an opinion with no verb between them, as in "Battery great" or "Fit - poor".
    match: |
      A [upos=NOUN|PROPN, deprel=root|conj|parataxis|list] -[parataxis|appos|list|amod]-> O [upos=ADJ]
      O [lemma in @opinions.listed]
      A << O
      without { O -[nsubj]-> [] }
      without { A -[cop]-> [] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: "Packaging: excellent"
        expect: [[Packaging, excellent, positive]]

  - id: trouble-compound
    doc: In "battery problems", the first noun is the aspect.
    match: O [lemma=problem|issue|failure|error|trouble] -[compound]-> A [upos=NOUN|PROPN]
    emit: {aspect: A, opinion: O}
    tests:
      - text: I keep getting connection problems.
        expect: [[connection, problems, negative]]

  - id: wanted-more
    doc: A comparative that is marked as wished or suggested is an opinion, though no lexicon lists it.
    match: |
      O [Degree=Cmp, upos=ADJ] -[nsubj]-> A [upos=NOUN|PROPN]
      without { O [not in scope.wished, not in scope.suggested] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: I wish the handle were wider.
        expect: [[handle, wider, negative]]

  - id: must-try
    doc: Telling the reader to try something praises it.
    match: |
      O [form=try, deprel=root|parataxis|xcomp|conj] -[obj conj?]-> A [upos=NOUN|PROPN]
      without { O <-[xcomp|conj]- [] -[nsubj]-> [lemma!=you] }
      without { O -[nsubj]-> [lemma!=you] }
      without { O -[mark]-> [] }
    emit: {aspect: A, opinion: O, polarity: positive}
    tests:
      - text: Try the dumplings.
        expect: [[dumplings, Try, positive]]
      - text: We will try the dumplings.
        expect: []

  - id: missing-part
    doc: A known aspect that there is "no" of is complained of.
    match: |
      A [upos=NOUN, lemma in @aspects.listed] -[det]-> O [lemma=no]
      without { A -[amod]-> [] }
      without { A -[compound?]-> [lemma in @unwanted_aspects] }
    emit: {aspect: A, opinion: O, polarity: negative, kind: event}
    tests:
      - text: There were no instructions in the box.
        expect: [[instructions, no, negative]]
      - text: There was no wait.
        expect: []

  - id: one-of-the-best
    doc: What is "one of the best" or "among the worst" is the aspect.
    match: |
      A [upos=NOUN|PROPN] <-[nsubj]- H [lemma=one|some] -[nmod amod?]-> O [Degree=Sup, lemma in @opinions]
    emit: {aspect: A, opinion: O}
    tests:
      - text: The broth is one of the best in town.
        expect: [[broth, best, positive]]

  - id: pronoun-subject
    doc: '"It" or "they" stands for the subject or object of the clause before.'
    match: |
      O [lemma in @opinions.listed, upos=ADJ] -[<conj? nsubj]-> P [form=it|they]
      P -[<nsubj <conj|<parataxis]-> [] -[obj|nsubj]-> A [upos=NOUN]
      A << P
      A.Number = P.Number
      without { O -[nsubj]-> B }
    emit: {aspect: A, opinion: O}
    tests:
      - text: I tried the risotto and it was bland.
        expect: [[risotto, bland, negative]]

  - id: verbless-clause
    doc: In "the soup was cold and the bread stale", the second "was" is left out.
    match: |
      A [upos=NOUN, deprel=conj] -[amod|acl|orphan]-> O [upos=ADJ, lemma in @opinions.listed]
      A << O
    emit: {aspect: A, opinion: O}
    tests:
      - conllu: |
          1 Soup  soup  NOUN  NN _ 2 nsubj  _ _
          2 cold  cold  ADJ   JJ _ 0 root   _ _
          3 and   and   CCONJ CC _ 4 cc     _ _
          4 bread bread NOUN  NN _ 2 conj   _ _
          5 stale stale ADJ   JJ _ 4 orphan _ _
        expect: [[bread, stale, negative]]

  - id: plenty-of
    doc: What there is plenty of is praised.
    match: O [lemma=plenty] -[nmod conj?]-> A [upos=NOUN, lemma not in @unwanted_aspects]
    emit: {aspect: A, opinion: O}
    tests:
      - text: There is plenty of storage.
        expect: [[storage, plenty, positive]]

  - id: for-the-price
    doc: '"Good for the price" is an opinion of the price.'
    match: |
      O [lemma in @opinions.listed, upos=ADJ] -[<amod? obl|nmod]-> A [lemma=price|cost]
      A -[case]-> [lemma=for]
    emit: {aspect: A, opinion: O}
    tests:
      - text: It is excellent for the price.
        expect: [[price, excellent, positive]]
