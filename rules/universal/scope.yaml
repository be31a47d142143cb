# Scope: what the words around an opinion do to it. These rules only mark words. What each mark
# does to a polarity is in docs/rule-language.md.
#
# They name no word, so a language takes part by having the lexicons. Their tests are English, and
# list the opinions that all the rules then find.
rules:
  - id: scope.wish/verb
    doc: What is wished for is not the case.
    match: W [lemma in @wishing_verbs] -[obj|xcomp|ccomp|obl]-> C
    mark: {clause: C, as: wished}
    tests:
      - text: I wish the seat were comfortable.
        expect: [[seat, comfortable, negative]]

  - id: scope.wish/if-only
    doc: A condition with "only" is a wish.
    match: |
      [lemma in @condition_markers] <-[mark|advmod]- C -[nsubj? advmod]-> [lemma in @only_words]
      without { C -[mark|advmod]-> [lemma in @concession_markers] }
    mark: {clause: C, as: wished}
    tests:
      - text: If only the hinge were sturdy.
        expect: [[hinge, sturdy, negative]]

  - id: scope.wish/nice-if
    doc: So is a condition that would be welcome.
    match: |
      [lemma in @condition_markers] <-[mark|advmod]- C
      C <-[any]- P [upos=ADJ, lemma in @welcoming_adjectives] -[aux]-> [lemma in @wishful_modals]
      without { C -[mark|advmod]-> [lemma in @concession_markers] }
    mark: {clause: C, as: wished}
    tests:
      - text: It would be nice if the cord were durable.
        expect: [[null, nice], [cord, durable, negative]]

  - id: scope.wish/hoped-for-more
    doc: To expect or want more of a quality is to miss it.
    match: |
      H [lemma in @hoping_words] -[obj|xcomp|ccomp|obl (amod|advmod|obj|xcomp|obl)* conj?]-> O
      O [comparative(), not presupposed()]
      without { O [deprel=conj] -[nsubj]-> [] }
    mark: {opinion: O, as: wished}
    tests:
      - text: I expected a sturdier frame.
        expect: [[frame, sturdier, negative]]

  - id: scope.wish/more-of
    doc: So is to want more of a thing.
    match: |
      H [lemma in @hoping_words] -[xcomp? obj|obl]-> O [upos=NOUN]
      O -[amod advmod?]-> [lemma in @comparative_markers]
    mark: {opinion: O, as: wished}
    tests:
      - text: I expected more fun.
        expect: [[null, fun]]

  - id: scope.wish/could-be-better
    doc: A modal with a comparative says that the thing falls short, unless it is denied.
    match: |
      M [lemma in @wishful_modals] -[<aux (amod|advmod|obj|xcomp)*]-> O [comparative(), not negated()]
    mark: {opinion: O, as: suggested}
    tests:
      - text: The towels could be softer.
        expect: [[towels, softer, negative]]
      - text: The towels could not be softer.
        expect: [[towels, softer, positive]]

  - id: scope.wish/should-have-been
    doc: So does a modal with a second auxiliary, before any quality.
    match: |
      M [lemma in @wishful_modals] -[<aux aux]-> Second [lemma not in @wishful_modals]
      M -[<aux (amod|advmod|compound|obj|xcomp)*]-> O [upos!=VERB, not negated()]
    mark: {opinion: O, as: suggested}
    tests:
      - text: The sheets should have been clean.
        expect: [[sheets, clean, negative]]

  - id: scope.wish/would-be-if
    doc: So does a modal whose clause hangs on a condition.
    match: |
      M [lemma in @wishful_modals] -[<aux advcl]-> C -[mark|advmod]-> [lemma in @condition_markers]
      M -[<aux (amod|advmod|compound|obj|xcomp)*]-> O [upos!=VERB, not negated()]
      without { C -[mark|advmod]-> [lemma in @concession_markers] }
    mark: {opinion: O, as: suggested}
    tests:
      - text: The desk would be perfect if it had a drawer.
        expect: [[desk, perfect, negative]]

  - id: scope.unasserted/condition
    doc: A condition is not claimed to hold. With "even" it is granted.
    match: |
      [lemma in @condition_markers] <-[mark|advmod]- C
      without { C -[mark|advmod]-> [lemma in @concession_markers] }
    mark: {clause: C, as: unasserted}
    tests:
      - text: If the frame is durable, I will tell you.
        expect: []
      - text: I use it every day, even if the frame is flimsy.
        expect: [[frame, flimsy, negative]]

  - id: scope.unasserted/hope
    doc: Nor is what is hoped for, looked for or advised.
    match: H [lemma in @hoping_words] -[<advmod|obj|xcomp|ccomp|obl]-> C
    mark: {clause: C, as: unasserted}
    tests:
      - text: I hope that the printer is reliable.
        expect: []
      - text: Hopefully the frame is durable.
        expect: []
      - text: I need to replace the flimsy hinge.
        expect: [[hinge, flimsy, negative]]

  - id: scope.unasserted/question
    doc: Nor is what a question asks, where it opens with its auxiliary.
    match: |
      [first(), in_question()] <-[aux|cop]- C
      without { C -[ccomp]-> [] }
    mark: {clause: C, as: unasserted}
    tests:
      - text: Is the frame durable?
        expect: []

  - id: scope.excess/too
    doc: Too much of any quality is a fault.
    match: |
      D [lemma in @excess] -[<advmod? <advmod|<amod|<obl]-> O
      D << O
    mark: {opinion: O, cue: D, as: excessive}
    tests:
      - text: The pillow is too soft.
        expect: [[pillow, too soft, negative]]
      - text: The pillow is soft too.
        expect: [[pillow, soft, positive]]

  - id: scope.excess/not-enough
    doc: >-
      So is too little. "Not loud enough to bother me" and "couldn't be helpful enough" may be
      praise.
    match: |
      E [lemma in @enough_words] <-[any]- O [upos=ADJ|ADV, negated()] < E
      without { O -[xcomp|advcl]-> [] }
      without { E -[xcomp|advcl]-> [] }
      without { O -[aux]-> [lemma in @emphatic_denial_markers] }
    mark: {opinion: O, as: insufficient}
    tests:
      - text: The coffee was not bitter enough.
        expect: [[coffee, bitter, negative]]

  - id: scope.less
    doc: Less of a quality counts as its opposite.
    match: |
      D [lemma in @lessening_words] -[<advmod? <advmod|<amod|<obl]-> O
      D << O
    mark: {opinion: O, as: lessened}
    tests:
      - text: The new seat is less comfortable.
        expect: [[seat, comfortable, negative]]

  - id: scope.exception/except
    doc: What is set apart from an opinion gets the opposite one.
    match: |
      X [lemma in @exception_markers, deprel!=cc] -[(<any <case|<advmod|<mark?)|obl|nmod|obj conj?]-> A
      A -[<any <any? <any? any?]-> O
      O << X << A
      without { A -[cop]-> [] }
    mark: {aspect: A, opinion: O, as: excepted}
    tests:
      - text: The hotel was lovely except for the elevator.
        expect: [[hotel, lovely, positive], [elevator, lovely, negative]]

  - id: scope.exception/but-not
    doc: So does what follows "but not".
    match: |
      B [lemma in @contrasts] < N [lemma in @negators]
      B -[<any conj?]-> A -[<any <any? <any? any?]-> O
      O << B << A
      without { A -[cop]-> [] }
    mark: {aspect: A, opinion: O, as: excepted}
    tests:
      - text: We enjoyed the starters but not the dessert.
        expect: [[starters, enjoyed, positive], [dessert, enjoyed, negative]]
