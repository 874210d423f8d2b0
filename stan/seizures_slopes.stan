// Seizure counts, with an intercept and a slope for each patient.
data {
  int<lower=1> N;                          // counts
  int<lower=1> J;                          // patients
  array[N] int<lower=1, upper=J> patient;  // whose count it is
  vector[N] trial;                         // 0 at baseline, 1 in the trial
  vector<lower=0>[N] exposure;             // weeks
  array[N] int<lower=0> y;
  vector[J] drug;                          // 1 for each patient in the progabide arm
}
parameters {
  real alpha;
  vector[3] beta;
  real<lower=0> tau_a;
  real<lower=0> tau_b;
  vector[J] a;                             // each patient's log rate at baseline
  vector[J] b;                             // and its change in the trial
}
transformed parameters {
  vector[N] log_mu = log(exposure) + a[patient] + b[patient] .* trial;
}
model {
  alpha ~ normal(1, 1.5);
  beta ~ normal(0, 1);
  tau_a ~ normal(0, 1);
  tau_b ~ normal(0, 0.5);
  a ~ normal(alpha + beta[1] * drug, tau_a);
  b ~ normal(beta[2] + beta[3] * drug, tau_b);
  y ~ poisson_log(log_mu);
}
generated quantities {
  array[N] int y_rep = poisson_log_rng(log_mu);
}
