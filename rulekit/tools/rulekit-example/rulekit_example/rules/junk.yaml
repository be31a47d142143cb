rules:
  - id: example-junk
    doc: Calling a thing a paperweight says that it does not work.
    match: |
      O [lemma in @example_junk] -[nsubj]-> A [upos=NOUN]
      without { O -> [lemma in @negators] }
    emit: {aspect: A, opinion: O}
    set: {aspect: A, opinion: O, polarity: negative}
    tests:
      - text: The hinge is a paperweight.
        expect: [[hinge, paperweight, negative]]
      - text: The hinge is a hinge.
        expect: []
