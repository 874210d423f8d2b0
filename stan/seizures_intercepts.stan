// Seizure counts, with an intercept for each patient.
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
  vector[J] a;                             // each patient's log rate at baseline
}
transformed parameters {
  vector[N] log_mu = log(exposure) + a[patient] + (beta[2] + beta[3] * drug[patient]) .* trial;
}
model {
  alpha ~ normal(1, 1.5);
  beta ~ normal(0, 1);
  tau_a ~ normal(0, 1);
  a ~ normal(alpha + beta[1] * drug, tau_a);
  y ~ poisson_log(log_mu);
}
generated quantities {
  array[N] int y_rep = poisson_log_rng(log_mu);
}
