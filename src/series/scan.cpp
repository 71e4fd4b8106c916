#include "series/scan.h"

#define EIGEN_DONT_PARALLELIZE
#define EIGEN_PERMANENTLY_DISABLE_STUPID_WARNINGS
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

namespace duase {
namespace {

constexpr std::size_t kTilesPerTask = 8;
constexpr int kShareIterations = 20;
// In log probability: a motion this far behind the likeliest, both with a change and without, is
// left out of a series' average, and one this improbable is not tried.
constexpr double kUnlikely = 1.5;
constexpr double kImpossible = 12;

using Tile = Eigen::Array<double, kSeriesLanes, Eigen::Dynamic>;
using Lanes = Eigen::Array<double, kSeriesLanes, 1>;

// The motions fitted to every series.
class MotionFit {
 public:
  MotionFit(const SeriesSet& series, const Periods& periods, const MotionModel& model,
            const std::vector<Signature>& signatures, Executor& executor)
      : series_(series),
        length_(static_cast<Eigen::Index>(periods.count())),
        whiteners_(model.motions.size()),
        squares_(motions(), series.count),
        chances_(motions(), series.count) {
    executor.for_each(whiteners_.size(), [&](std::size_t motion) {
      whiteners_[motion].emplace(model.motions[motion], periods, signatures);
    });
    for_tiles(executor, [&](std::size_t first, int width, const Tile& tile) {
      Tile whitened(kSeriesLanes, length_);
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

  // Calls task(first series, number of series, their centred values). One thread sees all the
  // tiles of kTilesPerTask in turn.
  template <typename Task>
  void for_tiles(Executor& executor, const Task& task) const {
    const auto run = [&](std::size_t begin, std::size_t end) {
      Tile tile(kSeriesLanes, length_);
      for (std::size_t first = begin; first < end; first += kSeriesLanes) {
        const int width = static_cast<int>(std::min<std::size_t>(kSeriesLanes, end - first));
        tile.setZero();
        for (int lane = 0; lane < width; ++lane) {
          const Eigen::Map<const Eigen::ArrayXd> values(series_.values + (first + lane) * length_,
                                                        length_);
          tile.row(lane) = (values - values.mean()).transpose();
        }
        task(first, width, tile);
      }
    };
    executor.for_ranges(series_.count, kTilesPerTask * kSeriesLanes, run);
  }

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
  Eigen::Index length_;
  std::vector<std::optional<Whitener>> whiteners_;
  Eigen::ArrayXXd squares_;
  Eigen::ArrayXXd chances_;
  Eigen::ArrayXd followers_;  // how many series follow each motion
  Eigen::ArrayXd shares_;     // and with the prior counts, as shares
  std::vector<int> by_share_;
};

// Single precision is enough for a score, and its logarithms are several times as fast.
using Scores = Eigen::ArrayXf;

// What one motion says of every change in one series.
struct Term {
  double weight;  // its log probability with no change
  double best;    // and with the likeliest change
  Scores left;    // the share of the sum of squares that each change leaves
};

// Bartlett's correction keeps a likelihood ratio near its chi-squared law in short series.
double ratio_power(const MotionFit& fit) {
  return std::max(fit.whitener(0).freedom() - 1.5, 0.0) / 2;
}

// The terms of each series in a tile, for the motions that are likely with a change or without.
std::vector<std::vector<Term>> likely_terms(const MotionFit& fit, std::size_t first, int width,
                                            const Tile& tile, Eigen::Index changes) {
  constexpr float kLeastLeft = 1e-12F;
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
      const double best = weight - ratio_power(fit) * std::log(left);
      top_best[lane] = std::max(top_best[lane], best);
      if (weight < top_weight[lane] - kUnlikely && best < top_best[lane] - kUnlikely) continue;
      const auto shares = 1 - gains.row(lane).transpose() * inverse;
      terms[lane].push_back({weight, best, shares.cast<float>().max(kLeastLeft)});
    }
  }
  for (int lane = 0; lane < width; ++lane) {
    const auto is_unlikely = [&](const Term& term) {
      return term.weight < top_weight[lane] - kUnlikely && term.best < top_best[lane] - kUnlikely;
    };
    std::vector<Term>& own = terms[lane];
    own.erase(std::remove_if(own.begin(), own.end(), is_unlikely), own.end());
  }
  return terms;
}

// A series' log likelihood ratio for every change.
Scores log_ratios(std::vector<Term>& terms, double power) {
  double total = 0;
  for (const Term& term : terms) total += std::exp(term.weight);
  Scores top = Scores::Zero(terms[0].left.size());
  for (Term& term : terms) {
    term.left = static_cast<float>(term.weight - std::log(total)) -
                static_cast<float>(power) * term.left.log();
    top.head(top.size()) = top.max(term.left);  // A block is never resized.
  }
  if (terms.size() == 1) return top;
  Scores sum = Scores::Zero(top.size());
  for (const Term& term : terms) sum += (term.left - top).max(-30).exp();
  return (top + sum.log()).max(0);
}

}  // namespace

Scan scan_series(const SeriesSet& series, const std::vector<int>& groups, const Periods& periods,
                 const MotionModel& model, const std::vector<Signature>& signatures,
                 Executor& executor) {
  const MotionFit fit(series, periods, model, signatures, executor);
  const auto changes = static_cast<Eigen::Index>(periods.count() * signatures.size());
  const auto touched = static_cast<float>(model.touched);
  const auto knee = static_cast<float>(model.knee);
  // Each task adds to sums of its own, so that rounding does not depend on the threads.
  constexpr std::size_t kPerTask = kTilesPerTask * kSeriesLanes;
  std::vector<Eigen::ArrayXXd> sums(divide_up(series.count, kPerTask));
  fit.for_tiles(executor, [&](std::size_t first, int width, const Tile& tile) {
    const std::size_t begin = first - first % kPerTask;
    Eigen::ArrayXXd& own = sums[first / kPerTask];
    const int last_group = groups[std::min(begin + kPerTask, series.count) - 1];
    if (first == begin) own.setZero(changes, last_group - groups[begin] + 1);
    std::vector<std::vector<Term>> terms = likely_terms(fit, first, width, tile, changes);
    for (int lane = 0; lane < width; ++lane) {
      Scores ratio = log_ratios(terms[lane], ratio_power(fit));
      if (ratio.maxCoeff() > knee) ratio = ratio.min(knee) + knee * (ratio.max(knee) / knee).log();
      ratio += (touched + (1 - touched) * (-ratio).max(-30).exp()).log();
      own.col(groups[first + lane] - groups[begin]) +=
          2 * series.weights[first + lane] * ratio.cast<double>();
    }
  });
  const Eigen::ArrayXd shares = fit.shares();
  Scan scan{std::vector<double>(changes * (groups.back() + 1)),
            {shares.data(), shares.data() + fit.motions()},
            fit.whitener(0).freedom()};
  for (std::size_t task = 0; task < sums.size(); ++task) {
    Eigen::Map<Eigen::ArrayXXd>(&scan.scores[changes * groups[task * kPerTask]], changes,
                                sums[task].cols()) += sums[task];
  }
  return scan;
}

void whiten_series(const SeriesSet& series, const Periods& periods, const MotionModel& model,
                   Executor& executor, double* whitened) {
  const std::vector<Signature> none;
  const MotionFit fit(series, periods, model, none, executor);
  fit.for_tiles(executor, [&](std::size_t first, int width, const Tile& tile) {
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
