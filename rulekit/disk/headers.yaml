# The words by which columns are known. A name is cut into lower-case words at spaces,
# punctuation and capitals, so `reviewText` and `Review_Text` are both `review text`.

words:
  # The review itself.
  body: >-
    text texts body content contents review reviews comment comments feedback verbatim opinion
    remarks remark message sentence testimonial
    kommentar rezension bewertungstext inhalt avis commentaire commentaires texte comentario
    comentarios comentário reseña opinión texto recensione commento testo recensie opinia
    отзыв текст комментарий 评论 评论内容 レビュー 本文 리뷰
  title: title headline heading subject summary titel überschrift titre título titulo titolo заголовок
  # One side of the review, or an answer to an open question.
  side: >-
    pros pro cons positive positives negative negatives like liked likes dislike disliked dislikes
    advantages disadvantages strengths weaknesses good bad best worst advice improve improvement
    improvements suggestion suggestions complaint complaints praise problems reason reasons
    favourite favorite change
    vorteile nachteile avantages inconvénients ventajas desventajas contras contro
    достоинства недостатки
  # These are usual in reviews too, so they make a usual name only beside the review's or a filler.
  verdict: good bad best worst like liked positive negative problems
  # What follows one of these is the subject: `comments on the price`.
  about: about on for regarding
  # A list of rows under one of these keys is the file's content, whatever stands beside it.
  envelope: data results items records rows
  # Names that only a header has.
  surely a header: id text review body comment
  # These name the review only where no other column does.
  vague: response responses answer answers description details notes note experience snippet
  # These may stand beside the words above without changing their meaning.
  filler: >-
    customer customers user users guest client reviewer employee your my full main original raw
    other additional further general overall open ended free long short label value rendered
    the of and for to any most least points thing things one you would data item node attributes survey
  reply: >-
    reply replies replied response responses answer answers owner seller merchant vendor developer
    admin agent moderator host our internal reactions resolution
    antwort réponse respuesta risposta resposta ответ
  # Whose words these are depends on the rest: `shop comment`, but `shop review`.
  shop: shop store manager management company business hotel property restaurant brand support staff
  product: product item listing book movie app job place course
  # A second form of a column that is there already.
  derived: >-
    translated translation clean cleaned processed preprocessed normalized normalised lemmatized
    stemmed tokens tokenized lower html preview excerpt
  fact: >-
    id ids no sku asin url link href uri image images photo photos avatar name author username
    date time timestamp at created updated rating stars star score count counts number num length
    type kind status language lang locale category tags address location country city region
    nationality email phone source version variant size color colour price helpful helpfulness
    votes verified badge meta info sentiment polarity class topic aspect parent profile bio
    datum sterne fecha
  # A bare `title` beside these, with no other name for the product, is the product's.
  catalogue: price brand description authors publisher
  open question: >-
    what why tell describe explain share anything else comment comments feedback suggestion
    suggestions improve better thoughts elaborate
  question: >-
    what why how which where when who please tell describe explain any anything do does did would
    will is are was were have has can could if
  stars: >-
    star stars rating ratings rate rated score overall nps satisfaction satisfied recommend
    sterne bewertung note étoiles estrellas puntuación valoración calificación voto nota
  plainly stars: star stars rating overall
  beside stars: review reviews reviewer user customer your label value im
  never stars: >-
    count counts number num total average avg mean aggregate votes helpful helpfulness id date
    time sentiment confidence max best worst scale distribution histogram recaptcha parent
  numbers: zero one two three four five
  date: >-
    date dates datetime time timestamp created posted published submitted written reviewed
    updated modified at day month year datum fecha data zeitstempel horodateur
  date of the review: review reviewed published posted submitted submit written
  lesser date: >-
    updated modified edited response order purchase stay stayed visit visited experience
    experienced travel trip flown delivery check checkin added seen year month day
  never date: >-
    version reply replied developer owner birth birthday dob joined since scraped scrape crawled
    crawl exported release id duration spent taken zone parent
  label: label sentiment category class polarity
  term: term terms word words phrase token keyword
  polarity: polarity sentiment orientation
  score: value weight valence strength intensity rating label
  "yes": "true yes y x 1 wahr ja vrai oui verdadero sí vero verdadeiro waar sant prawda истина"

# Regular expressions, matched in full against lower-case words with single spaces.
# Their line ends are left out.
patterns:
  id: (review )?id( label)?
  personal question: |-
    .*\b(your|the) (\w+ )?(name|e ?mail|address|age|gender|occupation|role|title|company|phone|
    number|country|city|postcode|zip)( \w+)?( optional)?
  # An answer that was picked from a list.
  choice: |-
    (\d+ )?((very|somewhat|extremely|strongly|slightly|moderately|mostly|quite|not|at|all|so|
    neither|nor|or|definitely|probably|highly) )*((dis|un)?(satisfied|likely|agree|happy|important|
    helpful|clear)|good|poor|bad|fair|average|excellent|easy|difficult|well|neutral|positive|
    negative|mixed|yes|no|not|maybe|sure|true|false)( n?or \w+)?
  # What is typed, or put in by the site, to leave a box empty.
  blank: "|n a|na|nan|null|nil|none|nothing|no|nope|no comments?|not applicable"
  # The same under pros or cons.
  no side: |-
    (there (is|are|was|were) |i (have|had|found) )?(absolutely |really |honestly |literally )?
    (none|nothing|not (much|really|a thing|anything)|
    no (real |major )?(negative|positive|con|pro|complaint|issue|problem|downside|dislike|
    suggestion|drawback)s?|(i )?(can t|cannot|cant|couldn t) (think of|find|fault) any(thing)?)
    ( (really|at all|so far|yet|much|whatsoever|bad|negative|major|in particular|
    to (report|mention|say|add|note|dislike|complain about|speak of)|
    (that )?(i can think of|comes to mind)|i (didn t like|disliked)))*|
    there are no comments available for this review|this guest didn t leave a comment
  total: (grand )?totals?|sum|average|summe|gesamt
