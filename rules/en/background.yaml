# Opinion words that only set the scene. These rules take them out again.
rules:
  - id: background/adjective
    doc: An adjective on other people's reviews, on the writer's skin, or on what they bought.
    match: |
      O [lemma in @opinions.listed, upos=ADJ] <-[amod]- N
      without { N [lemma not in @background_nouns]; without { N <-[obj]- [lemma=buy|order|read|use] } }
    veto: {opinion: O}
    tests:
      - text: I read the great reviews.
        with_bundled: true
        expect: []

  - id: background/description
    doc: A word that describes as often as it judges, on a noun that is only referred to.
    match: |
      O [lemma in @describing_adjectives] <-[amod]- N
      without { N [deprel!=obl|nmod|compound]; without { N -[det|nmod:poss]-> [lemma=the|my|any] } }
      without { O -[advmod]-> [] }
    veto: {opinion: O}
    tests:
      - text: I keep it in a dry place.
        with_bundled: true
        expect: []

  - id: background/the-problem
    doc: '"The problem" only points at a complaint that is made in other words.'
    match: |
      O [lemma=problem|issue|complaint, upos=NOUN, not negated()] -[det|nmod:poss]-> [lemma=the|this|that|my|our]
      without { O -[compound]-> [] }
      without { O -[<nsubj]-> [upos=NOUN] }
    veto: {opinion: O}
    tests:
      - text: I told them about this issue.
        with_bundled: true
        expect: []

  - id: background/work
    doc: People who work, and working hours, are no praise.
    match: |
      O [lemma=work]
      without { O [deprel!=amod]; without { O -[nsubj|<acl|advmod]-> [lemma=I|we|who|people|here|there] } }
    veto: {opinion: O}
    tests:
      - text: I work nights.
        with_bundled: true
        expect: []

  - id: background/easily
    doc: What "breaks easily" is judged by the verb.
    match: O [lemma=easily|quickly|fast] <-[advmod]- [lemma in @opinions.listed]
    veto: {opinion: O}
    tests:
      - text: It breaks easily.
        with_bundled: true
        expect: [[null, breaks, negative]]
