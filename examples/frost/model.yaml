# Generated data. Weights are learned on April, and tested on May.
rules: model.psl
predicates:
  Clear/1:
    observations: {learn: [data/april-clear.txt], infer: [data/may-clear.txt]}
  Almanac/1:
    observations: {learn: [data/april-almanac.txt], infer: [data/may-almanac.txt]}
  Frost/1:
    targets: {learn: [data/april-nights.txt], infer: [data/may-nights.txt]}
    truth: {learn: [data/april-frost.txt], infer: [data/may-frost.txt]}
    evaluations: [ContinuousEvaluator, DiscreteEvaluator]
