# Rules that test a learned scorer's output. --preset rules skips them.
rules:
  - id: scored-predicate
    doc: >-
      A word that the scorer takes for an opinion, said of one that it takes for an aspect. This
      needs no lexicon entry, and backs the scorer up where the tree agrees with it.
    match: |
      O [bilstm.opinion > 0.4] -[<amod|(<conj? nsubj conj?)]-> A [bilstm.aspect > 0.4, upos=NOUN|PROPN]
      without { O -[nsubj]-> []; O -[<conj nsubj conj?]-> A }
    emit: {aspect: A, opinion: O}
    tests:
      - text: The upholstery is sumptuous.
        expect: [[upholstery, sumptuous, positive]]
      - text: The lid is sturdy but the hinge is flimsy.
        expect: [[lid, sturdy, positive], [hinge, flimsy, negative]]
      - text: The upholstery is here.
        expect: []
