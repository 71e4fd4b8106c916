#include "series/scan.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "series/ratios.h"

namespace duase {
namespace {

constexpr int kShareIterations = 20;
// In log probability: a motion this improbable is not tried.
constexpr double kImpossible = 12;

// The motions fitted to every series.
class MotionFit {
 public:
  MotionFit(const SeriesSet& series, const Periods& periods, const MotionModel& model,
            const std::vector<Signature>& signatures, Executor& executor)
      : series_(series),
        whiteners_(model.motions.size()),
        squares_(motions(), series.count),
        chances_(motions(), series.count) {
    executor.for_each(whiteners_.size(), [&](std::size_t motion) {
      whiteners_[motion].emplace(model.motions[motion], periods, signatures);
    });
    for_tiles(series, periods, executor, [&](std::size_t first, int width, const Tile& tile) {
      Tile whitened(kSeriesLanes, tile.cols());
      Lanes sums;
      for (int motion = 0; motion < motions(); ++motion) {
        const Whitener& model = whitener(motion);
        model.squares(tile.data(), whitened.data(), sums.data());
        for (int lane = 0; lane < width; ++lane) {
          const auto own = static_cast<Eigen::Index>(first + lane);
          const double sum = std::max(sums[lane], 0.0) + series.floors[own] / model.unit() +
                             std::numeric_limits<double>::min();
          squares_(motion, own) = sum;
          chances_(motion, own) = -(model.freedom() * std::log(sum) + model.log_determinant()) / 2;
        }
      }
    });
    learn_shares(Eigen::Map<const Eigen::ArrayXd>(model.prior.data(), motions()));
  }

  int motions() const { return static_cast<int>(whiteners_.size()); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the constructor fills them all.
  const Whitener& whitener(int motion) const { return *whiteners_[motion]; }
  double squares(int motion, std::size_t own) const {
    return squares_(motion, static_cast<Eigen::Index>(own));
  }
  // The log probability of each motion for one series.
  auto chances(std::size_t own) const { return chances_.col(static_cast<Eigen::Index>(own)); }
  // The motions, commonest first.
  const std::vector<int>& by_share() const { return by_share_; }
  Eigen::ArrayXd shares() const { return followers_ / followers_.sum(); }

 private:
  // By expectation-maximisation. `chances_` goes from log likelihoods to log probabilities.
  void learn_shares(const Eigen::ArrayXd& prior) {
    chances_.rowwise() -= chances_.colwise().maxCoeff().eval();
    const Eigen::ArrayXXd likelihoods = chances_.max(-200).exp();
    shares_ = prior / prior.sum();
    const Eigen::Map<const Eigen::ArrayXd> sizes(series_.weights, likelihoods.cols());
    const Eigen::ArrayXd votes = sizes / sizes.mean();
    for (int iteration = 0; iteration < kShareIterations; ++iteration) {
      Eigen::ArrayXd counts = Eigen::ArrayXd::Zero(motions());
      for (Eigen::Index own = 0; own < likelihoods.cols(); ++own) {
        counts += likelihoods.col(own) * (votes[own] / (likelihoods.col(own) * shares_).sum());
      }
      followers_ = shares_ * counts;
      shares_ = (prior + followers_) / (prior + followers_).sum();
    }
    by_share_.resize(motions());
    std::iota(by_share_.begin(), by_share_.end(), 0);
    std::stable_sort(by_share_.begin(), by_share_.end(),
                     [&](int a, int b) { return shares_[a] > shares_[b]; });
    const Eigen::ArrayXd log_shares = shares_.log();
    for (Eigen::Index own = 0; own < likelihoods.cols(); ++own) {
      chances_.col(own) += log_shares - std::log((likelihoods.col(own) * shares_).sum());
    }
  }

  const SeriesSet& series_;
  std::vector<std::optional<Whitener>> whiteners_;
  Eigen::ArrayXXd squares_;
  Eigen::ArrayXXd chances_;
  Eigen::ArrayXd followers_;  // how many series follow each motion
  Eigen::ArrayXd shares_;     // and with the prior counts, as shares
  std::vector<int> by_share_;
};

// The terms of each series in a tile, for the motions that are likely with a change or without.
std::vector<std::vector<Term>> likely_terms(const MotionFit& fit, std::size_t first, int width,
                                            const Tile& tile, Eigen::Index changes) {
  const double power = ratio_power(fit.whitener(0).freedom());
  std::vector<std::vector<Term>> terms(width);
  Tile whitened(kSeriesLanes, tile.cols());
  Tile gains(kSeriesLanes, changes);
  Lanes top_weight;
  for (int lane = 0; lane < width; ++lane) top_weight[lane] = fit.chances(first + lane).maxCoeff();
  Lanes top_best = top_weight;
  for (const int motion : fit.by_share()) {
    bool is_possible = false;
    for (int lane = 0; lane < width; ++lane) {
      is_possible = is_possible || fit.chances(first + lane)[motion] > -kImpossible;
    }
    if (!is_possible && motion > 0) continue;
    fit.whitener(motion).residuals(tile.data(), whitened.data());
    fit.whitener(motion).gains(whitened.data(), gains.data());
    Lanes most = Lanes::Zero();
    for (Eigen::Index change = 0; change < changes; ++change) most = most.max(gains.col(change));
    for (int lane = 0; lane < width; ++lane) {
      const double weight = fit.chances(first + lane)[motion];
      const double inverse = 1 / fit.squares(motion, first + lane);
      const double left = std::max<double>(1 - most[lane] * inverse, kLeastLeft);
      const double best = weight - power * std::log(left);
      top_best[lane] = std::max(top_best[lane], best);
      if (is_unlikely(weight - top_weight[lane], best - top_best[lane])) continue;
      const auto shares = 1 - gains.row(lane).transpose() * inverse;
      terms[lane].push_back({weight, best, shares.cast<float>().max(kLeastLeft)});
    }
  }
  for (int lane = 0; lane < width; ++lane) {
    const auto is_behind = [&](const Term& term) {
      return is_unlikely(term.weight - top_weight[lane], term.best - top_best[lane]);
    };
    std::vector<Term>& own = terms[lane];
    own.erase(std::remove_if(own.begin(), own.end(), is_behind), own.end());
  }
  return terms;
}

}  // namespace

Scan scan_series(const SeriesSet& series, const std::vector<int>& groups, const Periods& periods,
                 const MotionModel& model, const std::vector<Signature>& signatures,
                 Executor& executor) {
  const MotionFit fit(series, periods, model, signatures, executor);
  const auto changes = static_cast<Eigen::Index>(periods.count() * signatures.size());
  const double power = ratio_power(fit.whitener(0).freedom());
  // Each task adds to sums of its own, so that rounding does not depend on the threads.
  std::vector<Eigen::ArrayXXd> sums(divide_up(series.count, kSeriesPerTask));
  for_tiles(series, periods, executor, [&](std::size_t first, int width, const Tile& tile) {
    const std::size_t begin = first - first % kSeriesPerTask;
    Eigen::ArrayXXd& own = sums[first / kSeriesPerTask];
    const int last_group = groups[std::min(begin + kSeriesPerTask, series.count) - 1];
    if (first == begin) own.setZero(changes, last_group - groups[begin] + 1);
    std::vector<std::vector<Term>> terms = likely_terms(fit, first, width, tile, changes);
    for (int lane = 0; lane < width; ++lane) {
      own.col(groups[first + lane] - groups[begin]) +=
          2 * series.weights[first + lane] *
          series_scores(terms[lane], power, model).cast<double>();
    }
  });
  const Eigen::ArrayXd shares = fit.shares();
  Scan scan{std::vector<double>(changes * (groups.back() + 1)),
            {shares.data(), shares.data() + fit.motions()},
            fit.whitener(0).freedom()};
  for (std::size_t task = 0; task < sums.size(); ++task) {
    Eigen::Map<Eigen::ArrayXXd>(&scan.scores[changes * groups[task * kSeriesPerTask]], changes,
                                sums[task].cols()) += sums[task];
  }
  return scan;
}

void whiten_series(const SeriesSet& series, const Periods& periods, const MotionModel& model,
                   Executor& executor, double* whitened) {
  const std::vector<Signature> none;
  const MotionFit fit(series, periods, model, none, executor);
  for_tiles(series, periods, executor, [&](std::size_t first, int width, const Tile& tile) {
    Tile residuals(kSeriesLanes, tile.cols());
    int last_motion = -1;
    for (int lane = 0; lane < width; ++lane) {
      int motion = 0;
      fit.chances(first + lane).maxCoeff(&motion);
      const Whitener& whitener = fit.whitener(motion);
      if (motion != last_motion) whitener.residuals(tile.data(), residuals.data());
      last_motion = motion;
      Eigen::Map<Eigen::ArrayXd>(whitened + (first + lane) * tile.cols(), tile.cols()) =
          residuals.row(lane).transpose() *
          std::sqrt(whitener.freedom() / fit.squares(motion, first + lane));
    }
  });
}

}  // namespace duase
