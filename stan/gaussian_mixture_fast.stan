// The density of gaussian_mixture.stan, without the loop over observations.
// With z = y - mean(y) and m = mu - mean(y), expanding the square makes each
// component's term -z^2 / (2 sigma^2), which they share, plus a line in z.
data {
  int<lower=1> n;
  int<lower=1> K;
  vector[n] y;
}
transformed data {
  real centre = mean(y);
  vector[n] z = y - centre;
  real sum_of_squares = dot_self(z);

  // The priors below suit only some data. If you change them, change these checks too.
  if (min(y) < -30 || max(y) > 50) {
    reject("y runs from ", min(y), " to ", max(y), ", but the prior mu ~ normal(10, 10) reaches ",
           "only from -30 to 50. Rescale y, or use course.mixture.fit.");
  }
  if (n >= 5 && sd(y) < 0.3 && n * variance(y) < 200) {
    reject("y has sd ", sd(y), ", but the prior inv_gamma(1, 1) rules out a sigma below 0.3. ",
           "Rescale y, or use course.mixture.fit.");
  }
}
parameters {
  simplex[K] alpha;
  ordered[K] mu;
  real<lower=0> sigma;
}
model {
  real variance = square(sigma);
  vector[K] slope = (mu - centre) / variance;
  vector[K] intercept = log(alpha) - 0.5 * slope .* (mu - centre);

  alpha ~ dirichlet(rep_vector(1, K));
  mu ~ normal(10, 10);
  target += inv_gamma_lpdf(variance | 1, 1) + log(2 * sigma);

  // The shared term, and the first component's line summed over z, whose sum is 0.
  target += n * (intercept[1] - log(sigma)) - 0.5 * sum_of_squares / variance;
  // What the other components add: log(1 + exp(line 2 - line 1) + ...).
  if (K == 2) {
    // The same as target += sum(log1p_exp(line 2 - line 1)), with a faster gradient.
    target += -bernoulli_logit_glm_lpmf(0 | to_matrix(z), intercept[2] - intercept[1],
                                        [slope[2] - slope[1]]');
  } else if (K > 2) {
    target += -categorical_logit_glm_lpmf(1 | to_matrix(z), intercept - intercept[1],
                                          to_matrix(slope' - slope[1]));
  }
}
