# Aspects that are named with no opinion word.
rules:
  - id: noun-phrase
    doc: A noun phrase of TextBlob's that the n-gram dictionary, aspects.tsv, knows.
    match: A [in textblob.phrases, lemma in @aspects.listed]
    emit: {aspect: A}
    tests:
      - text: I asked about the warranty on Monday.
        expect: [[warranty, null]]

  - id: definite-noun
    doc: A review calls the parts of what it reviews "the" or "their" part.
    match: |
      A [upos=NOUN|PROPN, deprel=nsubj|obj|conj|root] -[det|nmod:poss]-> [form=the|their|its]
    emit: {aspect: A}
    tests:
      - text: Then we tried the gazpacho.
        expect: [[gazpacho, null]]
      - text: Then we saw a heron.
        expect: []

  - id: compound-noun
    doc: A compound of nouns is nearly always the name of a part or a feature.
    match: A [upos=NOUN, deprel!=compound] -[compound]-> [upos=NOUN]
    emit: {aspect: A}
    tests:
      - text: It comes with a crumb tray.
        expect: [[crumb tray, null]]
