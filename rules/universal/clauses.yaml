# Opinions that reach their aspect through coordination or another clause, or have none; and the
# vetoes that prune words which only look like aspects or opinions.
rules:
  - id: joined-aspects
    doc: An opinion of one noun holds for the nouns joined to it, unless they have their own.
    match: |
      O [lemma in @opinions] -[nsubj|obj|(<amod)]-> N -[conj+]-> A [upos=NOUN|PROPN]
      without { O [upos=VERB] -[nsubj]-> N; O -[obj|ccomp|xcomp]-> [] }
      without { A -[cop|nsubj]-> [] }
      without { N -[amod]-> O; A -[amod|det|nmod:poss|case]-> [] }
      without { A -[cc]-> [lemma in @contrasts] }
      without { A -[amod]-> [lemma in @opinions.listed] }
    emit: {aspect: A, opinion: O}
    learn: {aspects: A}
    tests:
      - text: The handle, the lid and the spout are flimsy.
        expect: [[lid, flimsy, negative], [spout, flimsy, negative]]
      - text: Sturdy handle and flimsy lid.
        expect: []

  - id: joined-opinions
    doc: An opinion word joined to another predicate or modifier is said of the same nouns.
    match: |
      O [lemma in @opinions, upos=ADJ|VERB|ADV] <-[conj]- K
      K -[(nsubj conj?)|<amod|(<xcomp|<advmod nsubj)]-> A [upos=NOUN|PROPN]
      without { O -[nsubj|obj]-> [] }
      without { A -[cop]-> [] }
    emit: {aspect: A, opinion: O}
    learn: {aspects: A}
    tests:
      - text: The pillows were soft, clean and comfortable.
        expect: [[pillows, clean, positive], [pillows, comfortable, positive]]
      - text: The pillow was soft and the mattress was lumpy.
        expect: []

  - id: relative-clause
    doc: An opinion in a relative clause or a trailing phrase is about the noun that it follows.
    match: |
      A [upos=NOUN|PROPN] -[acl (xcomp|advmod)? conj?]-> O [lemma in @opinions]
      without { O -[nsubj|obj]-> [upos=NOUN|PROPN] }
      without { A -[acl]-> [upos=VERB] -[nsubj|obj]-> [upos=NOUN|PROPN] }
      without { A -[acl]-> O [VerbForm=Inf] }
    emit: {aspect: A, opinion: O}
    learn: {aspects: A}
    tests:
      - text: It comes with a charger that is useless.
        expect: [[charger, useless, negative]]
      - text: It has a clasp which works perfectly.
        expect: [[clasp, perfectly, positive], [clasp, works, positive]]

  - id: inverted-predicate
    doc: In "the best part is the view", the opinion stands in the subject.
    match: |
      A [upos=NOUN|PROPN] -[<conj? nsubj amod?]-> O [lemma in @opinions.listed]
      A -[<conj? cop]-> []
      without { O <-[amod]- [lemma not in @general_words] }
      without { O [deprel=nsubj, upos!=NOUN] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: The best part is the view.
        expect: [[view, best, positive]]
      - text: The only drawback is the weight.
        expect: [[weight, drawback, negative]]

  - id: object-complement
    doc: An adjective that completes a verb is said of the verb's object.
    match: |
      O [lemma in @opinions, upos=ADJ] <-[xcomp conj?]- V -[obj conj?]-> A [upos=NOUN|PROPN]
    emit: {aspect: A, opinion: O}
    learn: {aspects: A}
    tests:
      - text: I found the manual confusing.
        expect: [[manual, confusing, negative]]

  - id: idiom
    doc: An idiom is said of its subject, although it has an object of its own.
    match: |
      O [lemma in @opinions.listed, upos=VERB] -[obj]-> [in @opinions]
      O -[<conj? nsubj]-> A [upos=NOUN|PROPN]
      without { O -[nsubj]-> B }
    emit: {aspect: A, opinion: O}
    tests:
      - text: The sponge does the trick.
        expect: [[sponge, does the trick, positive]]

  - id: magnitude
    doc: A word for much or little, said of something of which more is better or worse.
    match: |
      O [lemma in @magnitudes] -[<amod|nsubj|(<conj nsubj)]-> A [upos=NOUN]
      A -[compound?]-> [lemma in @quantities]
      without { O -[nsubj]-> B }
    emit: {aspect: A, opinion: O}
    tests:
      - text: The warranty is long.
        expect: [[warranty, long, positive]]
      - text: There was a long queue.
        expect: [[queue, long, negative]]

  - id: excess
    doc: A quality that is marked as excessive is an opinion, though no lexicon lists it.
    match: |
      O [in scope.excessive, upos=ADJ|ADV]
      optional { O -[<amod|(<conj? <xcomp|<advmod? nsubj)]-> A [upos=NOUN|PROPN] }
    emit: {aspect: A, opinion: O}
    tests:
      - text: The sleeves are too long.
        expect: [[sleeves, long, negative]]

  - id: unstated-aspect
    doc: An opinion of "it", or of nothing named. It is left out if another rule finds its aspect.
    match: |
      O [lemma in @opinions.listed, upos=ADJ|VERB|NOUN|ADV|INTJ]
      without { O [upos=ADV] <-[advmod]- [upos!=VERB] }
      without { O [deprel=compound|fixed|discourse] }
      without { O [upos=VERB, VerbForm=Inf, not negated()] -[mark]-> [] }
    emit: {opinion: O}
    tests:
      - text: Love it!
        expect: [[null, Love, positive]]
      - text: It arrived on Monday.
        expect: []

  - id: listed-phrase
    doc: A phrase in the lexicon is an opinion however it is parsed, unless it is a purpose.
    match: |
      O [lemma in @opinions.listed, in @opinions]
      without { O [upos=VERB, VerbForm=Inf] -[mark]-> [] }
    emit: {opinion: O}
    tests:
      - text: This is exactly what I wanted.
        expect: [[null, exactly what, positive]]

  - id: general-word
    doc: People, times and words like "thing" are no aspects, unless a compound makes them one.
    match: |
      A [lemma in @general_words, upos!=VERB]
      without { A [lemma in @aspects.listed] }
      without { A [lemma in @compound_aspect_heads] -[compound]-> [upos=NOUN] }
      without { A [lemma in @judged_nouns] -[amod|<nsubj|<obj]-> [lemma in @opinions.listed] }
      without { A [lemma in @judged_nouns] -[<nsubj|<obj]-> [negated()] }
    veto: {aspect: A}
    tests:
      - text: My husband and my daughter were happy.
        expect: [[null, happy, positive]]

  - id: general-adjective
    doc: Adjectives that count or point are no opinions.
    match: |
      O [lemma in @general_adjectives]
      without { O [lemma in @opinions.listed] }
    veto: {opinion: O}
    tests:
      - text: It is the only other one.
        expect: []

  - id: opinion-noun
    doc: A noun that is itself praise or blame is not what is praised or blamed.
    match: A [upos=NOUN, lemma in @opinions.listed, lemma not in @aspects.listed]
    veto: {aspect: A}
    tests:
      - text: The main drawback is a bad joke.
        expect: [[null, drawback], [null, bad], [null, joke]]

  - id: name
    doc: A bare name is a brand, a place or a person, not an aspect.
    match: |
      A [upos=PROPN, lemma not in @aspects.listed]
      without { A -[det|amod]-> [] }
      without { A [deprel=nsubj] <-[nsubj]- [upos=ADJ|NOUN] }
      without { A -[<nsubj]-> [lemma in @opinions.listed] }
      without { A -[<nsubj|<obj]-> [negated()] }
    veto: {aspect: A}
    tests:
      - text: I love Porto and Lisbon.
        expect: [[null, love]]
