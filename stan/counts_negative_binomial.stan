// Negative binomial regression with an exposure. A count has variance mu + mu^2 / phi.
data {
  int<lower=1> N;               // counts
  int<lower=1> K;               // predictors
  matrix[N, K] X;
  vector<lower=0>[N] exposure;  // how long each count was collected for
  array[N] int<lower=0> y;
  real alpha_mean;              // a guess at the log rate where every predictor is 0
}
parameters {
  real alpha;
  vector[K] beta;
  real<lower=0> phi;
}
transformed parameters {
  vector[N] log_mu = log(exposure) + alpha + X * beta;
}
model {
  alpha ~ normal(alpha_mean, 1.5);
  beta ~ normal(0, 1);
  phi ~ lognormal(1, 1.5);
  y ~ neg_binomial_2_log(log_mu, phi);
}
generated quantities {
  array[N] int y_rep = neg_binomial_2_log_rng(log_mu, phi);
}
