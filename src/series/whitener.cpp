#include "series/whitener.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/simd.h"

namespace duase {
namespace {

// A column that the others explain but for this share of its sum of squares adds nothing.
constexpr double kCollinear = 1e-13;

// Calls kernel(zero, lane) with a zero vector, for the first lane of each vector in a period.
template <typename Kernel>
void for_each_vector(const Kernel& kernel) {
  run_vectorised([&](auto width) DUASE_INLINE {
    for (int lane = 0; lane < kSeriesLanes; lane += width) kernel(Vector<width>{}, lane);
  });
}

// Calls kernel(state, step, lane) for `count` steps. Each vector of a period has a state that
// starts at zero, and they take turns, so that none waits for its own last step.
template <typename Kernel>
void run_recursion(std::size_t count, const Kernel& kernel) {
  run_vectorised([&](auto width) DUASE_INLINE {
    std::array<Vector<width>, kSeriesLanes / width> states{};
    for (std::size_t step = 0; step < count; ++step) {
      constexpr int kParts = kSeriesLanes / decltype(width)::value;
#pragma GCC unroll 4
      for (int part = 0; part < kParts; ++part) {
        kernel(states[part], step, part * width);
      }
    }
  });
}

std::vector<double> in_first_lane(const double* column, std::size_t count) {
  std::vector<double> tile(count * kSeriesLanes);
  for (std::size_t t = 0; t < count; ++t) tile[t * kSeriesLanes] = column[t];
  return tile;
}

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Whitener::Whitener(const Motion& motion, const Periods& periods,
                   const std::vector<Signature>& signatures)
    : count_(periods.count()),
      signatures_(signatures),
      keep_(count_),
      learn_(count_),
      scale_(count_) {
  const bool is_walk = motion.persistence == 1;
  const double stationary = is_walk ? 0 : motion.wander / (1 - std::pow(motion.persistence, 2));
  // Without white noise, the autoregression is the sampling noise: edges that persist.
  const auto wander_at = [&](std::size_t t) { return motion.noise > 0 ? 1 : periods.variances[t]; };
  double spread = (is_walk ? motion.wander : stationary) * wander_at(0);
  for (std::size_t t = 0; t < count_; ++t) {
    const double error = spread + motion.noise * periods.variances[t];
    scale_[t] = 1 / std::sqrt(error);
    log_determinant_ += std::log(error);
    if (t + 1 == count_) break;
    const double lapse = periods.places[t + 1] - periods.places[t];
    const double decay = lapse == 1 ? motion.persistence : std::pow(motion.persistence, lapse);
    const double gain = spread / error;
    keep_[t] = decay * (1 - gain);
    learn_[t] = decay * gain;
    const double fresh = is_walk ? motion.wander * lapse : stationary * (1 - decay * decay);
    spread = decay * keep_[t] * spread + fresh * wander_at(t + 1);
  }
  unit_ = std::exp(log_determinant_ / static_cast<double>(count_));

  for (std::size_t first = 0; first < periods.design.size(); first += count_) {
    std::vector<double> column = whitened_column(&periods.design[first]);
    const double whole = inner(column, column);
    const double left = remove_basis(column);
    if (left <= kCollinear * whole) continue;
    log_determinant_ += std::log(left);
    add_to_basis(std::move(column), left);
  }
  freedom_ = static_cast<int>(count_ - basis_.size());
  if (motion.trend > 0) add_random_effects(periods.trends, motion.trend);
  add_random_effects(periods.jumps, motion.noise + (is_walk ? motion.wander : stationary));
  for (const Signature& signature : signatures) {
    inverse_information_.push_back(inverse_information(signature));
  }
}

std::vector<double> Whitener::whitened_column(const double* column) const {
  std::vector<double> tile = in_first_lane(column, count_);
  filter(tile.data(), tile.data());
  std::vector<double> whitened(count_);
  for (std::size_t t = 0; t < count_; ++t) whitened[t] = tile[t * kSeriesLanes];
  return whitened;
}

// Returns the squared length of what is left.
double Whitener::remove_basis(std::vector<double>& column) const {
  for (const std::vector<double>& axis : basis_) {
    const double along = inner(axis, column);
    for (std::size_t t = 0; t < axis.size(); ++t) column[t] -= along * axis[t];
  }
  return inner(column, column);
}

void Whitener::add_to_basis(std::vector<double> column, double squared_length) {
  for (double& value : column) value /= std::sqrt(squared_length);
  basis_.push_back(std::move(column));
}

// An effect of known variance is removed only in part, as in ridge regression: its column gets one
// more coordinate, of its own, in which every series is zero.
void Whitener::add_random_effects(const std::vector<double>& columns, double variance) {
  for (std::size_t first = 0; first < columns.size(); first += count_) {
    std::vector<double> effect = whitened_column(&columns[first]);
    effect.resize(count_ + basis_.size());
    effect.push_back(1 / std::sqrt(variance));
    const double left = remove_basis(effect);
    log_determinant_ += std::log(variance * left);
    add_to_basis(std::move(effect), left);
  }
}

// One over the squared length of each period's whitened signature, beside the design; 0 where the
// design already holds it. That of the signature alone is a quadratic form in (x_t, a_t, 1), whose
// coefficients follow from those of the next period.
std::vector<double> Whitener::inverse_information(const Signature& signature) const {
  std::vector<double> whole(count_);
  double xx = 0, xa = 0, aa = 0, x1 = 0, a1 = 0, constant = 0;
  for (std::size_t t = count_; t-- > 0;) {
    const double carry = t + 1 < count_ ? signature.carry[t + 1] : 0;
    const double push = t + 1 < count_ ? signature.push[t + 1] : 0;
    const double own = scale_[t] * scale_[t];
    const double by_x = x1 + push * xx;
    const double by_a = a1 + push * xa;
    constant += push * (x1 + by_x);
    x1 = carry * by_x + learn_[t] * by_a;
    a1 = keep_[t] * by_a;
    xx = own + carry * (carry * xx + 2 * learn_[t] * xa) + learn_[t] * learn_[t] * aa;
    xa = keep_[t] * (carry * xa + learn_[t] * aa) - own;
    aa = own + keep_[t] * keep_[t] * aa;
    whole[t] = signature.start[t] * (signature.start[t] * xx + 2 * x1) + constant;
  }
  std::vector<double> left = whole;
  std::vector<double> tile(count_ * kSeriesLanes);
  for (std::size_t first = 0; first < basis_.size(); first += kSeriesLanes) {
    std::fill(tile.begin(), tile.end(), 0);
    for (std::size_t axis = first; axis < std::min(first + kSeriesLanes, basis_.size()); ++axis) {
      for (std::size_t t = 0; t < count_; ++t)
        tile[t * kSeriesLanes + axis - first] = basis_[axis][t];
    }
    filter_backwards(tile.data());
    correlate(signature, tile.data(), tile.data());
    for (std::size_t at = 0; at < tile.size(); ++at) left[at / kSeriesLanes] -= tile[at] * tile[at];
  }
  for (std::size_t t = 0; t < count_; ++t) {
    left[t] = left[t] > 100 * kCollinear * whole[t] ? 1 / left[t] : 0;
  }
  return left;
}

void Whitener::filter(const double* series, double* whitened) const {
  run_recursion(count_, [&](auto& forecast, std::size_t t, int lane) DUASE_INLINE {
    auto value = forecast;
    load(value, series + t * kSeriesLanes + lane);
    store(scale_[t] * (value - forecast), whitened + t * kSeriesLanes + lane);
    forecast = keep_[t] * forecast + learn_[t] * value;
  });
}

void Whitener::filter_backwards(double* whitened) const {
  run_recursion(count_, [&](auto& later, std::size_t step, int lane) DUASE_INLINE {
    const std::size_t t = count_ - 1 - step;
    auto value = later;
    load(value, whitened + t * kSeriesLanes + lane);
    value *= scale_[t];
    store(value + learn_[t] * later, whitened + t * kSeriesLanes + lane);
    later = keep_[t] * later - value;
  });
}

// The inner product of `weighted` with the signature of each period.
void Whitener::correlate(const Signature& signature, const double* weighted,
                         double* products) const {
  for_each_vector([&](auto carried, int lane) DUASE_INLINE {
    auto pushed = carried;
    for (std::size_t t = count_; t-- > 0;) {
      decltype(carried) onward;
      load(onward, weighted + t * kSeriesLanes + lane);
      onward += carried;
      store(signature.start[t] * onward + pushed, products + t * kSeriesLanes + lane);
      pushed += signature.push[t] * onward;
      carried = signature.carry[t] * onward;
    }
  });
}

// The inner products of each series with itself and then with each axis, four sums at a time so
// that none waits for another.
std::vector<double> Whitener::project(const double* whitened) const {
  constexpr std::size_t kAtOnce = 4;
  std::vector<double> sums((1 + basis_.size()) * kSeriesLanes);
  for_each_vector([&](auto zero, int lane) DUASE_INLINE {
    for (std::size_t axis = 0; axis <= basis_.size(); ++axis) {
      std::array<decltype(zero), kAtOnce> parts{};
      const auto add = [&](std::size_t t, std::size_t part) DUASE_INLINE {
        decltype(zero) value;
        load(value, whitened + t * kSeriesLanes + lane);
        parts[part] += axis == 0 ? value * value : basis_[axis - 1][t] * value;
      };
      std::size_t t = 0;
      for (; t + kAtOnce <= count_; t += kAtOnce) {
#pragma GCC unroll 4
        for (std::size_t part = 0; part < kAtOnce; ++part) add(t + part, part);
      }
      for (; t < count_; ++t) add(t, 0);
      store(parts[0] + parts[1] + parts[2] + parts[3], &sums[axis * kSeriesLanes + lane]);
    }
  });
  return sums;
}

void Whitener::squares(const double* series, double* whitened, double* squares,
                       std::size_t latest) const {
  filter(series, whitened);
  const std::vector<double> sums = project(whitened);
  if (latest > 0) subtract(sums, count_ - latest, whitened);
  std::copy_n(sums.begin(), kSeriesLanes, squares);
  for (std::size_t at = kSeriesLanes; at < sums.size(); ++at) {
    squares[at % kSeriesLanes] -= sums[at] * sums[at];
  }
}

void Whitener::residuals(const double* series, double* whitened) const {
  filter(series, whitened);
  subtract(project(whitened), 0, whitened);
}

// Takes out the effects that project() found, from period `first` on.
void Whitener::subtract(const std::vector<double>& sums, std::size_t first,
                        double* whitened) const {
  for_each_vector([&](auto along, int lane) DUASE_INLINE {
    for (std::size_t axis = 0; axis < basis_.size(); ++axis) {
      load(along, &sums[(axis + 1) * kSeriesLanes + lane]);
      const double* shape = basis_[axis].data();
      const std::size_t count = count_;
      for (std::size_t t = first; t < count; ++t) {
        add_to(whitened + t * kSeriesLanes + lane, -shape[t] * along);
      }
    }
  });
}

void Whitener::gains(double* whitened, double* gains) const {
  filter_backwards(whitened);
  for (std::size_t kind = 0; kind < signatures_.size(); ++kind) {
    double* own = gains + kind * count_ * kSeriesLanes;
    correlate(signatures_[kind], whitened, own);
    for_each_vector([&](auto product, int lane) DUASE_INLINE {
      for (std::size_t t = 0; t < count_; ++t) {
        load(product, own + t * kSeriesLanes + lane);
        store(product * product * inverse_information_[kind][t], own + t * kSeriesLanes + lane);
      }
    });
  }
}

}  // namespace duase
