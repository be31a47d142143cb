# The ten double-propagation rules, restated for Universal Dependencies.
#
# They were first written for parses in which "is" heads its clause. In UD the predicate does:
# "the strap is sturdy" has sturdy -[nsubj]-> strap, one edge where there were two. Each rule is
# an aspect (A) or opinion (O) found from a known one (K), directly or through a third word (H).
rules:
  - id: R11
    doc: An opinion word yields the noun that it modifies, is said of, or has as its object.
    match: |
      O [lemma in @opinions] -[<amod|nsubj|obj]-> A [upos=NOUN|PROPN]
      without { O [upos=VERB] -[nsubj]-> A; O -[obj|ccomp|xcomp]-> [] }
    emit: {aspect: A, opinion: O}
    learn: {aspects: A}
    tests:
      - text: It has a sturdy hinge.
        expect: [[hinge, sturdy, positive]]
      - text: The strap isn't sturdy.
        expect: [[strap, sturdy, negative]]
      - text: My neighbour loves the pattern.
        expect: [[pattern, loves, positive]]

  - id: R12
    doc: An opinion word yields the subject of the word that it depends on.
    match: |
      O [lemma in @opinions, upos=ADJ|ADV] <-[amod|advmod|xcomp]- H [upos=NOUN|VERB]
      H -[nsubj]-> A [upos=NOUN|PROPN]
      without { H -[obj]-> [] }
    emit: {aspect: A, opinion: O}
    learn: {aspects: A}
    tests:
      - text: The motor runs quietly.
        expect: [[motor, quietly, positive]]
      - text: The latch feels flimsy.
        expect: [[latch, flimsy, negative]]

  - id: R13
    doc: An opinion word yields the noun that its own noun belongs to.
    match: |
      O [lemma in @opinions] -[<amod|nsubj|obj]-> H [upos=NOUN]
      H -[nmod]-> A [upos=NOUN|PROPN]
      without { A -[case]-> [lemma not in @genitives] }
    emit: {aspect: A}
    learn: {aspects: A}
    tests:
      - text: I like the tripod's height.
        expect: [[tripod, null]]
      - text: I like the height for my desk.
        expect: []

  - id: R21
    doc: An aspect yields a noun that is joined to it.
    match: |
      K [lemma in @aspects] -[conj|<conj]-> A [upos=NOUN|PROPN]
      without { K -[conj]-> A -[cop|nsubj]-> [] }
    emit: {aspect: A}
    learn: {aspects: A}
    tests:
      - text: We checked the price and the gasket.
        expect: [[gasket, null], [price, null]]

  - id: R22
    doc: >-
      An aspect yields a noun in the same relation to the same head. As in the original rule,
      subject and object count as the same.
    match: |
      K [lemma in @aspects] <-[nsubj|obj|conj]- H -[nsubj|obj|conj]-> A [upos=NOUN|PROPN]
      without { K [deprel=conj]; A [deprel!=conj] }
      without { K [deprel!=conj]; A [deprel=conj] }
    emit: {aspect: A}
    learn: {aspects: A}
    tests:
      - text: The price includes the gasket.
        expect: [[gasket, null], [price, null]]

  - id: R31
    doc: An aspect yields an adjective that modifies it or is said of it.
    match: A [lemma in @aspects] -[amod|<nsubj]-> O [upos=ADJ]
    emit: {aspect: A, opinion: O}
    learn: {opinions: O}
    tests:
      - text: The design is angular.
        expect: [[design, angular]]

  - id: R32
    doc: An aspect yields an adjective that depends on its verb or on the noun said of it.
    match: |
      A [lemma in @aspects] <-[nsubj]- H [upos=NOUN|VERB] -[amod|xcomp]-> O [upos=ADJ]
      without { H -[obj]-> [] }
    emit: {aspect: A, opinion: O}
    learn: {opinions: O}
    tests:
      - text: The design looks angular.
        expect: [[design, angular]]

  - id: R33
    doc: An aspect yields an adjective that is said of something which belongs to it.
    match: |
      K [lemma in @aspects] <-[nmod]- H [upos=NOUN] -[amod|<nsubj]-> O [upos=ADJ]
      without { K -[case]-> [lemma not in @genitives] }
    emit: {aspect: H, opinion: O}
    learn: {opinions: O}
    tests:
      - text: The outline of the design is angular.
        expect: [[outline, angular]]

  - id: R41
    doc: An opinion word yields an adjective joined to it; "and" keeps its polarity, "but" turns it.
    match: |
      K [lemma in @opinions, upos=ADJ] -[conj|<conj]-> O [upos=ADJ]
      without { K -[conj]-> O -[nsubj]-> [] }
      without { O -[conj]-> K -[nsubj]-> [] }
    emit: {opinion: O}
    learn: {opinions: O}
    tests:
      - text: It is sturdy and weatherproof.
        expect: [[null, weatherproof, positive], [null, sturdy, positive]]
      - text: It is sturdy but boxy.
        expect: [[null, boxy, negative], [null, sturdy, positive]]

  - id: R42
    doc: An opinion word yields an adjective in the same relation to the same head.
    match: |
      K [lemma in @opinions, upos=ADJ] <-[amod|conj|xcomp]- H -> O [upos=ADJ]
      K.deprel = O.deprel
      without { O -[nsubj]-> [] }
    emit: {opinion: O}
    learn: {opinions: O}
    tests:
      - text: A lovely, boxy bag.
        expect: [[null, boxy], [null, lovely]]
