// A mixture of K normal densities with one shared standard deviation.
data {
  int<lower=1> n;
  int<lower=1> K;
  vector[n] y;
}
transformed data {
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
  simplex[K] alpha;     // weights: positive, and they sum to 1
  ordered[K] mu;        // increasing, so the components cannot trade labels
  real<lower=0> sigma;
}
model {
  alpha ~ dirichlet(rep_vector(1, K));
  mu ~ normal(10, 10);
  // The prior is on sigma^2 but the parameter is sigma, so it needs the
  // Jacobian of the change: d(sigma^2) / d(sigma) = 2 sigma.
  target += inv_gamma_lpdf(square(sigma) | 1, 1) + log(2 * sigma);

  for (i in 1:n) {
    vector[K] terms = log(alpha);
    for (k in 1:K) {
      terms[k] += normal_lpdf(y[i] | mu[k], sigma);
    }
    target += log_sum_exp(terms);
  }
}
