// Weibull remission times in the two arms of a trial, some of them right-censored.
data {
  int<lower=1> N;
  vector<lower=0>[N] weeks;                 // until the relapse, or until last seen
  array[N] int<lower=0, upper=1> relapsed;  // 0 if censored
  vector[N] treated;                        // 1 for the drug, 0 for the placebo
}
parameters {
  real alpha;  // log of the placebo arm's scale
  real beta;   // log of the factor by which the drug stretches time
  real<lower=0> shape;
}
model {
  alpha ~ normal(3, 1);
  beta ~ normal(0, 1);
  shape ~ lognormal(0, 0.5);
  for (i in 1:N) {
    real scale = exp(alpha + beta * treated[i]);
    if (relapsed[i] == 1) {
      target += weibull_lpdf(weeks[i] | shape, scale);
    } else {
      target += weibull_lccdf(weeks[i] | shape, scale);
    }
  }
}
