# Rules of the tutorial in docs/writing-rules.md.
rules:
  - id: eats-supplies
    doc: A product that eats or guzzles something uses too much of it.
    match: |
      O [lemma=eat|guzzle|devour] -[obj conj?]-> A [upos=NOUN]
      without { O -[nsubj]-> [lemma=I|we|you|he|she] }
    emit: {aspect: A, opinion: O, polarity: negative}
    tests:
      - text: The printer eats cartridges.
        expect: [[cartridges, eats, negative]]
      - text: It doesn't eat the paper.
        expect: [[paper, eat, positive]]
      - text: We ate the noodles.
        expect: []
