// Poisson regression with an exposure.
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
}
transformed parameters {
  vector[N] log_mu = log(exposure) + alpha + X * beta;
}
model {
  alpha ~ normal(alpha_mean, 1.5);
  beta ~ normal(0, 1);
  y ~ poisson_log(log_mu);      // takes the log of the mean
}
generated quantities {
  array[N] int y_rep = poisson_log_rng(log_mu);
}
