# Requests: wishes and suggestions. A request is negative, whatever negation or question holds it.
patterns:
  thing(N): |
    N [upos=NOUN]
    without { N [lemma in @general_words, lemma not in @aspects.listed, lemma not in @judged_nouns] }
  wanted(V, N): optional { V -[(xcomp|ccomp)? obj]-> N; thing(N) }

rules:
  - id: request/please
    doc: '"Please" makes a request of any verb, unless it is advice to other buyers.'
    match: |
      O [upos=VERB] -[discourse|advmod]-> P [lemma in @pleading_words]
      O [lemma not in @custom_verbs, lemma not in @inert_verbs]
      without { O [lemma=avoid|beware|note|read|try|save|waste] }
      wanted(O, A)
    emit: {aspect: A, opinion: [O, P], kind: request}
    tests:
      - text: Please enlarge the font.
        expect: [[font, Please enlarge, negative, {kind: request}]]
      - text: Please note the date.
        expect: []

  - id: request/order
    doc: A verb of mending or adding is a request as an order, a question or a hope.
    match: |
      O [lemma in @mending_verbs, upos=VERB, xpos=VB|VBP]
      without { O -[nsubj]-> [lemma!=you|they] }
      without { O -[mark]-> [lemma=to]; without { O <-[xcomp]- [lemma=need|have] } }
      without { O -[advmod]-> [lemma in @negators] }
      without {
        O [lemma!=fix|improve, not in_question()] -[nsubj]-> []
        without { O <-[ccomp]- [lemma=hope|wish] }
      }
      without { O [lemma!=fix|improve] -[<conj|<xcomp nsubj]-> [lemma=I|we|you] }
      wanted(O, A)
    emit: {aspect: A, opinion: O, kind: request}
    tests:
      - text: Fix the calendar.
        expect: [[calendar, Fix, negative]]
      - text: Could you add a calendar?
        expect: [[calendar, add, negative]]
      - text: I fixed the calendar.
        expect: []

  - id: request/needs
    doc: What a thing or a company needs, it lacks.
    match: |
      O [lemma=need, upos=VERB, not negated(), Tense!=Past, deprel=root|conj|parataxis|ccomp]
      without { O -[<conj? nsubj]-> [lemma=I|we|you] }
      optional { O -[nsubj]-> S; thing(S) }
      optional { O -[xcomp]-> V }
      wanted(O, A)
    emit: {aspect: S|A, opinion: [O, V], kind: request}
    tests:
      - text: The lobby needs repainting.
        expect: [[lobby, needs, negative]]
      - text: I need a kettle.
        expect: []

  - id: request/should
    doc: So it does what it should do, or what could be mended.
    match: |
      O [upos=VERB|AUX|ADJ] -[aux]-> M [lemma=should|could|can]
      O -[nsubj|expl]-> [lemma!=I|we|you|it|this|that]
      without { M [lemma!=should]; without { O [lemma in @mending_verbs, Voice=Pass] } }
      without { O [in scope.suggested, lemma in @opinions.listed] }
      without { O [deprel=advcl] }
      optional { O -[nsubj]-> S; thing(S) }
      wanted(O, A)
    emit: {aspect: S|A, opinion: [O, M], kind: request}
    tests:
      - text: They should label the cables.
        expect: [[cables, should label, negative]]
      - text: You should see the garden.
        expect: []

  - id: request/wish
    doc: A wish is a request, where no opinion word in it says what is wished for.
    match: |
      O [lemma in @wishing_verbs, upos=VERB] -[ccomp]-> C
      without { C -[(amod|advmod|obj|xcomp)*]-> [lemma in @opinions.listed] }
      without { C [Degree=Cmp] }
      optional { C -[obj|nsubj]-> A; thing(A) }
    emit: {aspect: A, opinion: O, kind: request}
    tests:
      - text: I wish it had a timer.
        expect: [[timer, wish, negative]]

  - id: request/would-be-nice
    doc: So is what would be nice, and what the writer would like.
    match: |
      O -[aux]-> M [lemma=would]
      O [not negated()]
      without { O [lemma not in @welcoming_adjectives]; O [lemma!=like|love|prefer|appreciate] }
      without { O -[obj]-> [upos=PRON] }
      O -[advcl|csubj|xcomp|obj]-> []
      without { O -[mark]-> [] }
      without { O [upos=ADJ] -[nsubj]-> [lemma!=it] }
      without { O -[xcomp]-> [lemma=thank|say|mention|recommend|visit|revisit|come|go|stay|give|keep|try] }
      without { O -[advcl]-> [in scope.wished, lemma in @opinions.listed] }
      optional { O -[(advcl|csubj|xcomp)? obj]-> A; thing(A) }
    emit: {aspect: A, opinion: [O, M], kind: request}
    tests:
      - text: It would be nice to have a shelf.
        expect: [[shelf, would be nice, negative]]
