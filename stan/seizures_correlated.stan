// Seizure counts, with correlated intercepts and slopes, and good and bad fortnights.
data {
  int<lower=1> N;                          // counts
  int<lower=1> J;                          // patients
  array[N] int<lower=1, upper=J> patient;  // whose count it is
  vector[N] trial;                         // 0 at baseline, 1 in the trial
  vector<lower=0>[N] exposure;             // weeks
  array[N] int<lower=0> y;
  vector[J] drug;                          // 1 for each patient in the progabide arm
}
transformed data {
  vector[N] fortnights = exposure / 2;
}
parameters {
  real alpha;
  vector[3] beta;
  real<lower=0> tau_a;
  real<lower=0> tau_b;
  real<lower=-1, upper=1> rho;             // the correlation of a and b within an arm
  real<lower=0> phi;                       // for one fortnight
  vector[J] a;
  vector[J] z;                             // the part of b that a does not predict, non-centred
}
transformed parameters {
  vector[J] a_mean = alpha + beta[1] * drug;
  vector[J] b = beta[2] + beta[3] * drug
                + tau_b * (rho * (a - a_mean) / tau_a + sqrt(1 - square(rho)) * z);
  vector[N] log_mu = log(exposure) + a[patient] + b[patient] .* trial;
}
model {
  alpha ~ normal(1, 1.5);
  beta ~ normal(0, 1);
  tau_a ~ normal(0, 1);
  tau_b ~ normal(0, 0.5);
  target += log1m(square(rho));            // density 1 - rho^2, which is LKJ(2) for one correlation
  phi ~ lognormal(1, 1.5);
  a ~ normal(a_mean, tau_a);
  z ~ std_normal();
  // A sum of k independent fortnights with one mean is negative binomial, with k times the phi.
  y ~ neg_binomial_2_log(log_mu, phi * fortnights);
}
generated quantities {
  array[N] int y_rep = neg_binomial_2_log_rng(log_mu, phi * fortnights);
}
