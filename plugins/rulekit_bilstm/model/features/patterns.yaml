# The patterns whose matches a newly trained scorer reads as features. Training copies this file
# into the model's folder, so neither a change here nor a user's rule shifts a trained model.
rules:
  - id: modifier
    match: A [upos=NOUN|PROPN] -[amod conj?]-> O
    emit: {aspect: A, opinion: O}
  - id: predicate
    match: O [upos=ADJ|NOUN] -[nsubj conj*]-> A [upos!=PRON]
    emit: {aspect: A, opinion: O}
  - id: joined-predicate
    match: |
      O <-[conj]- P -[nsubj conj*]-> A [upos!=PRON]
      without { O -[nsubj]-> [] }
    emit: {aspect: A, opinion: O}
  - id: verb-subject
    match: O [upos=VERB] -[nsubj conj*]-> A [upos!=PRON]
    emit: {aspect: A, opinion: O}
  - id: object
    match: O [lemma in @opinions] -[obj|obl|nmod conj*]-> A [upos!=PRON]
    emit: {aspect: A, opinion: O}
  - id: shared-verb
    match: O [upos=ADJ|ADV] <-[xcomp|advmod conj?]- V [upos=VERB] -[nsubj|obj conj*]-> A [upos!=PRON]
    emit: {aspect: A, opinion: O}
  - id: predicate-noun
    match: O <-[amod conj?]- N -[nsubj|nmod conj*]-> A [upos!=PRON]
    emit: {aspect: A, opinion: O}
  - id: relative-clause
    match: A -[acl conj?]-> O [lemma in @opinions]
    emit: {aspect: A, opinion: O}
  - id: verb-aspect
    match: O [lemma in @opinions] -[xcomp|advcl|ccomp|<advmod|<xcomp conj?]-> A [upos=VERB]
    emit: {aspect: A, opinion: O}
  - id: negated
    match: O -[<amod|<advmod|<xcomp|<obj|<ccomp? advmod|det]-> [lemma in @negators]
    emit: {opinion: O}
  - id: pronoun-subject
    match: O [lemma in @opinions] -[<conj? nsubj|obj]-> [upos=PRON]
    emit: {opinion: O}
