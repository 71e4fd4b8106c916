#include "series/latest.h"

#include <cmath>
#include <limits>

#include "series/ratios.h"

namespace duase {
namespace {

// A period that keeps less than this share of its noise has an effect to itself.
constexpr double kAbsorbed = 1e-9;
// So has a change that keeps less than this share of its squared length.
constexpr double kExplained = 1e-11;

// One motion's forecast errors in the last `span` periods, each from the periods before it alone.
// The residuals there have a covariance U U' with U upper triangular, and the errors are U^-1 times
// them (the recursive residuals of Brown, Durbin and Evans). Periods count from the span's first.
struct Forecasts {
  Forecasts(const Motion& motion, const Periods& periods, const std::vector<Signature>& signatures,
            int span, int lags)
      : whitener(motion, periods, no_signatures()),
        first(static_cast<int>(periods.count()) - span),
        root(Eigen::MatrixXd::Identity(span, span)),
        traces(Eigen::ArrayXXd::Zero(lags * static_cast<int>(signatures.size()), span)),
        inverse_information(traces) {
    factor_covariance();
    measure_prefixes();
    for (std::size_t kind = 0; kind < signatures.size(); ++kind) {
      for (int start = 0; start < span; start += kSeriesLanes) {
        trace_changes(signatures[kind], start, lags, lags * static_cast<int>(kind));
      }
    }
  }

  int span() const { return static_cast<int>(root.rows()); }

  // Writes the series' errors, and their sums of squares up to each period.
  void errors(const Tile& tile, Tile& whitened, Tile& errors, Tile& squares) const {
    Lanes sum;
    whitener.squares(tile.data(), whitened.data(), sum.data(), span());
    for (int t = span() - 1; t >= 0; --t) {
      Lanes left = whitened.col(first + t);
      for (int later = t + 1; later < span(); ++later) left -= root(t, later) * errors.col(later);
      errors.col(t) = left * (root(t, t) > 0 ? 1 / root(t, t) : 0);
      squares.col(t) = sum.max(0);
      sum -= errors.col(t).square();
    }
  }

  Whitener whitener;
  int first;
  Eigen::MatrixXd root;  // U
  // Changes x periods: the error that a change so many periods back causes, and one over the sum of
  // the squares of all that it has caused.
  Eigen::ArrayXXd traces;
  Eigen::ArrayXXd inverse_information;
  // As the whitener's, if the series stopped at each period.
  std::vector<int> freedom;
  std::vector<double> log_determinant;
  std::vector<double> unit;

 private:
  static const std::vector<Signature>& no_signatures() {
    static const std::vector<Signature> none;
    return none;
  }

  void factor_covariance() {
    const auto remove = [&](const double* axis, int count) {
      for (int column = 0; column < count; ++column) {
        for (int row = 0; row <= column; ++row) root(row, column) -= axis[row] * axis[column];
      }
    };
    for (const std::vector<double>& axis : whitener.basis()) remove(&axis[first], span());
    for (int t = span() - 1; t >= 0; --t) {
      root.col(t) *= root(t, t) > kAbsorbed ? 1 / std::sqrt(root(t, t)) : 0;
      remove(root.col(t).data(), t);
    }
  }

  void measure_prefixes() {
    const std::vector<double>& scales = whitener.scales();
    freedom.assign(span(), whitener.freedom());
    log_determinant.assign(span(), whitener.log_determinant());
    unit.assign(span(), whitener.unit());
    double log_variances = std::log(whitener.unit()) * static_cast<double>(scales.size());
    for (int t = span() - 1; t > 0; --t) {
      const bool is_free = root(t, t) > 0;
      freedom[t - 1] = freedom[t] - static_cast<int>(is_free);
      // An absorbed period adds the same for every motion.
      log_determinant[t - 1] =
          log_determinant[t] + (is_free ? 2 * std::log(scales[first + t] * root(t, t)) : 0);
      log_variances += 2 * std::log(scales[first + t]);
      unit[t - 1] = std::exp(log_variances / (first + t));
    }
  }

  // For the changes that begin in the kSeriesLanes periods from `start`.
  void trace_changes(const Signature& signature, int start, int lags, int row) {
    Tile tile = Tile::Zero(kSeriesLanes, first + span());
    const int width = std::min(kSeriesLanes, span() - start);
    for (int lane = 0; lane < width; ++lane) {
      const int at = first + start + lane;
      tile(lane, at) = signature.start[at];
      for (int t = at + 1; t < std::min(at + lags, first + span()); ++t) {
        tile(lane, t) = signature.carry[t] * tile(lane, t - 1) + signature.push[t];
      }
    }
    whitener.filter(tile.data(), tile.data());
    for (int lane = 0; lane < width; ++lane) {
      const int at = start + lane;
      double whole = 0;
      double information = 0;
      for (int t = at; t < std::min(at + lags, span()); ++t) {
        double error = 0;
        for (int own = at; own <= t; ++own) error += root(own, t) * tile(lane, first + own);
        whole += tile(lane, first + t) * tile(lane, first + t);
        information += error * error;
        traces(row + t - at, t) = error;
        if (information > kExplained * whole) {
          inverse_information(row + t - at, t) = 1 / information;
        }
      }
    }
  }
};

// Takes one tile of series through the span, under every motion.
class TileScan {
 public:
  TileScan(const std::vector<Forecasts>& motions, const Tile& tile, const Lanes& floors, int lags)
      : motions_(motions),
        floors_(floors),
        lags_(lags),
        errors_(motions.size(), Tile(kSeriesLanes, motions[0].span())),
        squares_(errors_),
        products_(motions.size(), Tile::Zero(kSeriesLanes, motions[0].traces.rows())),
        sums_(kSeriesLanes, motions.size()),
        left_(sums_) {
    Tile whitened(kSeriesLanes, tile.cols());
    for (std::size_t motion = 0; motion < motions.size(); ++motion) {
      motions[motion].errors(tile, whitened, errors_[motion], squares_[motion]);
    }
  }

  // Every change grows a period older, and one more begins.
  void advance(int t) {
    for (int motion = 0; motion < sums_.cols(); ++motion) {
      const Forecasts& own = motions_[motion];
      const Lanes error = errors_[motion].col(t);
      Tile& products = products_[motion];
      Lanes most = Lanes::Zero();
      for (Eigen::Index row = 0; row < products.cols(); row += lags_) {
        Lanes younger = Lanes::Zero();
        for (Eigen::Index change = row; change < row + lags_; ++change) {
          const Lanes product = younger + own.traces(change, t) * error;
          younger = products.col(change);
          products.col(change) = product;
          most = most.max(product.square() * own.inverse_information(change, t));
        }
      }
      sums_.col(motion) = squares_[motion].col(t) + floors_ * (1 / own.unit[t]) +
                          std::numeric_limits<double>::min();
      left_.col(motion) = 1 - most / sums_.col(motion);
    }
  }

  // Adds, of the first `width` series at period t, the weighted scores and then the first
  // three powers of the weights.
  void score(int t, int width, double weight_power, const MotionModel& model,
             const Eigen::ArrayXf& log_shares, double* totals) const {
    using Floats = Eigen::Array<float, kSeriesLanes, Eigen::Dynamic>;
    const int freedom = motions_[0].freedom[t];
    const double power = ratio_power(freedom);
    Floats without = (sums_.colwise() / sums_.col(0)).cast<float>();
    without = without.log() * (-0.5F * static_cast<float>(freedom));
    for (int motion = 0; motion < without.cols(); ++motion) {
      const double excess = motions_[motion].log_determinant[t] - motions_[0].log_determinant[t];
      without.col(motion) += log_shares[motion] - static_cast<float>(excess / 2);
    }
    without.colwise() -= without.rowwise().maxCoeff().eval();
    Floats with = left_.cast<float>();
    with = without - static_cast<float>(power) * with.max(kLeastLeft).log();
    with.colwise() -= with.rowwise().maxCoeff().eval();
    std::vector<Term> terms;
    for (int lane = 0; lane < width; ++lane) {
      terms.clear();
      for (int motion = 0; motion < without.cols(); ++motion) {
        if (is_unlikely(without(lane, motion), with(lane, motion))) continue;
        const auto gains = products_[motion].row(lane).transpose().square() *
                           motions_[motion].inverse_information.col(t);
        const auto shares = 1 - gains * (1 / sums_(lane, motion));
        terms.push_back(
            {without(lane, motion), with(lane, motion), shares.cast<float>().max(kLeastLeft)});
      }
      const double weight = std::pow(sums_(lane, 0), weight_power);
      const Eigen::Index changes = products_[0].cols();
      Eigen::Map<Eigen::ArrayXd>(totals, changes) +=
          2 * weight * series_scores(terms, power, model).cast<double>();
      Eigen::Map<Eigen::Array3d>(totals + changes) +=
          Eigen::Array3d(weight, weight * weight, weight * weight * weight);
    }
  }

 private:
  const std::vector<Forecasts>& motions_;
  Lanes floors_;
  int lags_;
  std::vector<Tile> errors_;
  std::vector<Tile> squares_;
  std::vector<Tile> products_;  // of the errors and each change's trace
  // For each motion: the sum of squares, and the least share of it that a change leaves.
  Tile sums_;
  Tile left_;
};

}  // namespace

LatestScan scan_latest(const SeriesSet& series, const Periods& periods, const MotionModel& model,
                       const std::vector<Signature>& signatures, Lookback lookback,
                       double weight_power, Executor& executor) {
  const int ends = lookback.ends;
  const int lags = lookback.lags;
  const int span = std::min(ends + lags - 1, static_cast<int>(periods.count()));
  std::vector<Forecasts> motions;
  motions.reserve(model.motions.size());
  Eigen::ArrayXf log_shares(model.motions.size());
  for (const Motion& motion : model.motions) {
    executor.poll();
    log_shares[static_cast<Eigen::Index>(motions.size())] =
        static_cast<float>(std::log(model.prior[motions.size()]));
    motions.emplace_back(motion, periods, signatures, span, lags);
  }
  // Each task adds to sums of its own, so that rounding does not depend on the threads.
  const Eigen::Index changes = motions[0].traces.rows();
  std::vector<Eigen::ArrayXXd> sums(divide_up(series.count, kSeriesPerTask),
                                    Eigen::ArrayXXd::Zero(changes + 3, ends));
  for_tiles(series, periods, executor, [&](std::size_t first, int width, const Tile& tile) {
    Lanes floors = Lanes::Ones();
    std::copy_n(series.floors + first, width, floors.data());
    TileScan scan(motions, tile, floors, lags);
    for (int t = 0; t < span; ++t) {
      scan.advance(t);
      if (t < span - ends) continue;
      scan.score(t, width, weight_power, model, log_shares,
                 sums[first / kSeriesPerTask].col(t - span + ends).data());
    }
  });
  Eigen::ArrayXXd& totals = sums[0];
  for (std::size_t task = 1; task < sums.size(); ++task) totals += sums[task];
  LatestScan scan{std::vector<double>(changes * ends), {}, {}};
  for (Eigen::Index row = 0; row < changes; row += lags) {
    Eigen::Map<Eigen::ArrayXXd>(&scan.scores[row * ends], lags, ends) =
        totals.middleRows(row, lags).rowwise() / totals.row(changes);
  }
  for (int end = 0; end < ends; ++end) {
    scan.squares.push_back(totals(changes + 1, end) / std::pow(totals(changes, end), 2));
    scan.cubes.push_back(totals(changes + 2, end) / std::pow(totals(changes, end), 3));
  }
  return scan;
}

}  // namespace duase
