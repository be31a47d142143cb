# Events: complaints and praise that say what happened, in no word of judgement.
#
# Verbs and phrases that are an event in themselves, such as "crash" and "log ... out", are in
# lexicons/en/opinions.events.tsv, and the general rules find them. These rules are for the grammar
# that makes a complaint of any verb. Each gives the polarity before negation.
patterns:
  thing(N): |
    N [upos=NOUN|PROPN, lemma not in @durations, lemma not in @opinions.listed]
    without { N [lemma in @general_words, lemma not in @aspects.listed, lemma not in @judged_nouns] }
  about(V, Subject, Object): |
    optional {
      V -[(<xcomp? <conj? nsubj)|<acl]-> Subject
      thing(Subject)
      without { V -[<xcomp? <conj nsubj]-> Subject; V -[<xcomp? nsubj]-> [] }
      without { V -[<acl]-> Subject; V -[nsubj]-> [PronType!=Rel] }
    }
    optional { V -[xcomp? obj]-> Object; thing(Object) }
  unjudged(V): |
    V [lemma not in @opinions.listed]
    without { V -[advmod|xcomp|ccomp|(obj amod?)]-> [lemma in @opinions.listed] }

rules:
  - id: event/not-done
    doc: What a product or a company does not do is a fault.
    match: |
      O [upos=VERB] -[advmod|nsubj|obj|(nsubj det)]-> [lemma in @negators]
      O [lemma not in @inert_verbs, lemma not in @custom_verbs, lemma!=be, negated()]
      without { O -[nsubj]-> [lemma!=one|body] -[det]-> [lemma=no] }
      without { O -[aux]-> [lemma=should|may|might] }
      unjudged(O)
      without { O -[nsubj]-> [lemma=I|we|you] }
      without { O -[<conj nsubj]-> [lemma=I|we|you]; without { O -[nsubj]-> [] } }
      without { O -[mark]-> [lemma=so|to|for|as|unless|until|while] }
      about(O, S, A)
    emit: {aspect: S|A, opinion: O, polarity: positive, kind: event}
    tests:
      - text: The drawer does not close.
        expect: [[drawer, not close, negative, {kind: event}]]
      - text: Nobody answered.
        expect: [[null, answered, negative]]
      - text: The drawer closes.
        expect: []

  - id: event/could-not
    doc: So is what the writer cannot do, or did not get.
    match: |
      O [upos=VERB] -[advmod|obj]-> [lemma in @negators]
      O [lemma not in @inert_verbs, negated()] -[<conj? nsubj]-> [lemma=/I|we|you/i]
      unjudged(O)
      without { O [lemma not in @receiving_verbs]; without { O -[aux]-> [lemma=can|could] } }
      without { O [lemma=wait|stop|beat|help|go|ask|tell|describe] }
      without { O [lemma=see|hear] -[aux]-> [lemma=have] }
      without { O -[mark]-> [lemma=so|to|as|unless|until|while] }
      about(O, S, A)
    emit: {aspect: S|A, opinion: O, polarity: positive, kind: event}
    tests:
      - text: I cannot open the attachments.
        expect: [[attachments, open, negative]]
      - text: We never received the voucher.
        expect: [[voucher, never received, negative]]
      - text: I cannot remember the brand.
        expect: []

  - id: event/unable
    doc: The same, with "not able".
    match: |
      N [lemma in @negators] <-[advmod]- B [lemma=able] -[xcomp]-> O
      optional { O -[obj]-> A; thing(A) }
    emit: {aspect: A, opinion: [O, B, N], polarity: negative, kind: event}
    tests:
      - text: We were not able to print the tickets.
        expect: [[tickets, not able to print, negative]]

  - id: event/done-to-me
    doc: What a thing does to the writer, or refuses to do, is said of that thing.
    match: |
      O [lemma in @opinions.listed, upos=VERB] -[nsubj]-> A [upos=NOUN|PROPN]
      O -[obj|xcomp]-> X
      without { X [deprel=obj, form!=me|us|you] }
      without { O [lemma=love|like|enjoy|hate|recommend|prefer] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: The portal logs me out.
        expect: [[portal, logs me out, negative, {kind: event}]]

  - id: event/missing
    doc: What there is none of is missed, unless nobody would want it.
    match: |
      O [lemma=no|zero] -[<det|<amod|<nummod]-> [upos=NOUN, lemma not in @unwanted_aspects, lemma not in @idle_nouns]
      without { O -[<any (amod|compound)?]-> [lemma in @opinions.listed] }
      without { O -[<any <nsubj]-> [lemma in @opinions.listed] }
      without { O -[<any <nsubj|acl|<obj]-> [lemma=need|require] }
      without { O -[<any amod]-> [lemma=other|big|more] }
      optional { A -> O; thing(A) }
    emit: {aspect: A, opinion: O, polarity: negative, kind: event}
    tests:
      - text: The room had no wardrobe.
        expect: [[wardrobe, no, negative]]
      - text: No doubt I will use it.
        expect: []

  - id: event/stopped
    doc: To stop, fail or refuse to do something is a fault.
    match: |
      V [lemma in @ceasing_verbs] -[xcomp]-> O [upos=VERB, lemma not in @opinions.listed]
      without { V [Mood=Imp] }
      about(V, S, A)
    emit: {aspect: S|A, opinion: [V, O], polarity: negative, kind: event}
    tests:
      - text: The dial stopped turning.
        expect: [[dial, stopped turning, negative]]

  - id: event/again-and-again
    doc: So is to keep doing something, or to do it at random or by itself.
    match: |
      O [upos=VERB] -[<xcomp|advmod|obl]-> R [lemma in @recurrence_words]
      unjudged(O)
      without { O -[<xcomp? nsubj]-> [lemma=I|we|you] }
      without { R -[obj]-> [] }
      without { R [Mood=Imp] }
      about(O, S, A)
    emit: {aspect: S|A, opinion: [O, R], polarity: negative, kind: event}
    tests:
      - text: The oven keeps beeping.
        expect: [[oven, keeps beeping, negative]]
      - text: I keep reading it.
        expect: []

  - id: event/had-to
    doc: What the writer had to do was a burden.
    match: |
      H [lemma in @forcing_verbs, not negated()] -[xcomp]-> O [upos=VERB] -[mark]-> [lemma=to]
      O [lemma not in @inert_verbs]
      without { H [lemma=have, form!=had]; O [lemma not in @chore_verbs] }
      without { H -[advmod]-> [lemma=only|just] }
      optional { O -[obj]-> A; thing(A) }
    emit: {aspect: A, opinion: [O, H], polarity: negative, kind: event}
    tests:
      - text: We had to glue the legs.
        expect: [[legs, had to glue, negative]]
      - text: I have to say that it is blue.
        expect: []

  - id: event/took-long
    doc: To take or wait minutes, days or ages is a complaint.
    match: |
      O [lemma in @waiting_verbs] -[obj|obl|advmod]-> T [lemma in @durations]
      without { O -[advmod]-> [lemma=only|just] }
      without { T -[advmod|amod|(nummod advmod)]-> [lemma=only|just|few|less] }
      without { O [lemma=take] -[obj]-> [upos=NOUN, lemma not in @durations] }
      without { T [lemma=time] -[nmod:poss|det]-> [lemma!=a] }
      optional { O -[nsubj]-> A; thing(A) }
    emit: {aspect: A, opinion: [O, T], polarity: negative, kind: event, topic: waiting}
    tests:
      - text: The transfer took nine days.
        expect: [[transfer, took nine days, negative, {topic: waiting}]]
      - text: It took only two minutes.
        expect: []

  - id: verdict/not-a
    doc: To say what a thing is not says that it should have been.
    match: |
      O [upos=NOUN|ADJ, negated()] -[advmod]-> [lemma=not]
      without { O -[advmod]-> [lemma=just|only|simply] }
      without { O [deprel=conj]; without { O -[cop]-> [] } }
      O [lemma not in @opinions.listed, lemma not in @idle_nouns, lemma not in @magnitudes, deprel=root|conj|parataxis]
      without { O [lemma=able|possible] -[xcomp]-> [] }
      without { O -[amod|advmod]-> [lemma in @opinions.listed] }
      without { O -[nsubj]-> [lemma=I|we|you] }
      without { O -[advmod]-> [lemma in @excess] }
      optional { O -[nsubj]-> A; thing(A) }
    emit: {aspect: A, opinion: O, polarity: positive}
    tests:
      - text: The lining is not wool.
        expect: [[lining, not wool, negative]]

  - id: verdict/never-again
    doc: The writer will not buy it, or tells the reader not to.
    match: |
      O [lemma in @custom_verbs, upos=VERB] -[advmod]-> [lemma in @negators]
      O [!Tense, negated()]
      without { O -[aux]-> [form=did|does|had|can|ca|could] }
      without { O -[aux]-> [lemma=do|have]; O -[nsubj]-> [] }
      without { O -[nsubj]-> [lemma!=I|we|you] }
    emit: {opinion: O, polarity: positive, topic: overall}
    tests:
      - text: We will not book here.
        expect: [[null, not book, negative, {topic: overall}]]
      - text: We did not book a table.
        expect: []

  - id: verdict/again
    doc: The writer will buy it again, or come back.
    match: |
      O [lemma in @custom_verbs] -[advmod|obj]-> R [lemma=again|back|more|another]
      O -[<xcomp? aux]-> [lemma=will|would]
      without { O [negated()] }
    emit: {opinion: [O, R], polarity: positive, topic: overall}
    tests:
      - text: I would book again.
        expect: [[null, book again, positive]]

  - id: verdict/warning
    doc: '"Don''t waste your money" warns the reader, and does not deny a fault.'
    match: |
      O [lemma=waste|bother|fool|risk|fall|trust] -[aux]-> [form=do]
      O [negated()]
      without { O -[nsubj]-> [] }
    emit: {opinion: O, topic: overall}
    set: {opinion: O, polarity: negative}
    tests:
      - text: Do not waste an evening on it.
        expect: [[null, not waste, negative]]
