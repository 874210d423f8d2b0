// Linear regression, with priors for a standardised outcome and predictors.
data {
  int<lower=1> N;  // observations
  int<lower=1> K;  // coefficients
  matrix[N, K] X;  // a column of ones, then a column for each predictor
  vector[N] y;
}
parameters {
  vector[K] beta;
  real<lower=0> sigma;
}
model {
  beta ~ normal(0, 0.5);
  sigma ~ exponential(1);
  y ~ normal(X * beta, sigma);
}
