// Meant to be the same model without a loop. It has one bug, planted for lesson 16.
data {
  int<lower=1> N;
  vector<lower=0>[N] weeks;
  array[N] int<lower=0, upper=1> relapsed;
  vector[N] treated;
}
parameters {
  real alpha;
  real beta;
  real<lower=0> shape;
}
transformed parameters {
  vector[N] log_H = shape * (log(weeks) - alpha) - beta * treated;
}
model {
  alpha ~ normal(3, 1);
  beta ~ normal(0, 1);
  shape ~ lognormal(0, 0.5);
  target += -sum(exp(log_H));
  target += dot_product(to_vector(relapsed), log(shape) + log_H - log(weeks));
}
