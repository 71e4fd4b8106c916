#pragma once

#include <cstddef>
#include <vector>

namespace duase {

// One way for a series to move when nothing changes: white noise, plus a first-order
// autoregression, plus a trend of random size. The variances share an unknown factor.
struct Motion {
  double persistence;  // of the autoregression over one period; 1 is a random walk
  double wander;       // the variance of its innovations
  double noise;        // the variance of the white noise in a period of usual volume
  double trend;        // the variance of the trend's size
};

// What all the series of one network share.
struct Periods {
  std::vector<double> places;     // increasing, in periods
  std::vector<double> variances;  // of each period's sampling noise, against a usual one's
  std::vector<double> design;     // periods x columns: effects of unknown size, such as the mean
  std::vector<double> trends;     // likewise, of random size, with the variance of a trend
  std::vector<double> jumps;      // and with the variance of one period

  std::size_t count() const { return places.size(); }
};

// The trace that a change at period t leaves: x_t = start_t, and later x_s = carry_s x_(s-1) +
// push_s. Events, steps, steps that set in gradually, and kinks all have this form.
struct Signature {
  std::vector<double> start;
  std::vector<double> carry;
  std::vector<double> push;
};

// Series are handled this many at a time, interleaved: period t of series j is at kSeriesLanes * t
// + j.
constexpr int kSeriesLanes = 8;

// Generalised least squares under one Motion, in time linear in the periods. The Kalman filter is
// a matrix W with W' W the inverse covariance, and running it backwards multiplies by W' (de Jong
// and Penzer, 1998).
class Whitener {
 public:
  Whitener(const Motion& motion, const Periods& periods, const std::vector<Signature>& signatures);

  // The periods less the independent columns of the design.
  int freedom() const { return freedom_; }
  // The part of minus twice the restricted log likelihood that does not depend on the series.
  double log_determinant() const { return log_determinant_; }
  // The geometric mean variance of a forecast's error, in which sums of squares are measured.
  double unit() const { return unit_; }

  // One over the standard deviation of each period's forecast error, if the effects were known.
  const std::vector<double>& scales() const { return scale_; }
  // The whitened effects, orthonormal. Their first coordinates are the periods.
  const std::vector<std::vector<double>>& basis() const { return basis_; }

  // Multiplies the series by W.
  void filter(const double* series, double* whitened) const;
  // Writes the whitened residuals of the series; or each one's sum of squares, and the residuals
  // of just the `latest` periods.
  void residuals(const double* series, double* whitened) const;
  void squares(const double* series, double* whitened, double* squares,
               std::size_t latest = 0) const;
  // For a change of each signature at each period, the part of that sum that it would remove.
  // `whitened` is overwritten. The signatures follow each other in `gains`.
  void gains(double* whitened, double* gains) const;

 private:
  std::vector<double> project(const double* whitened) const;
  void subtract(const std::vector<double>& sums, std::size_t first, double* whitened) const;
  void filter_backwards(double* whitened) const;
  void correlate(const Signature& signature, const double* weighted, double* products) const;
  std::vector<double> whitened_column(const double* column) const;
  double remove_basis(std::vector<double>& column) const;
  void add_to_basis(std::vector<double> column, double squared_length);
  void add_random_effects(const std::vector<double>& columns, double variance);
  std::vector<double> inverse_information(const Signature& signature) const;

  std::size_t count_;
  const std::vector<Signature>& signatures_;
  // The forecast a of the autoregression follows a_(t+1) = keep_t a_t + learn_t y_t.
  std::vector<double> keep_;
  std::vector<double> learn_;
  std::vector<double> scale_;
  std::vector<std::vector<double>> basis_;
  std::vector<std::vector<double>> inverse_information_;
  int freedom_ = 0;
  double log_determinant_ = 0;
  double unit_ = 1;
};

}  // namespace duase
