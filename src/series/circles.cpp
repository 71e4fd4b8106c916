// Power steps that keep only positive parts (Montanari and Richard, 2016) lead to the nodes with
// most excess among themselves. These are ranked, and cut off where the circle is strongest.
#include "series/circles.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace duase {
namespace {

// Twice as many steps find no more of the circles planted in block models.
constexpr int kPowerSteps = 6;
constexpr int kCuttingSteps = 3;
// Without this share of the last step, two sets of nodes can take turns.
constexpr double kKeptShare = 0.5;
// That of a tie with even chances. With less, one tie of a rare pair would lead the search.
constexpr double kSpareVariance = 0.25;

constexpr int kFewestMembers = 3;
// What a larger share of the nodes does together shows in the bases.
constexpr int kNodesPerMember = 3;
// Keeps the formula for the gain from dividing by zero; its limit is the normal law's.
constexpr double kLeastJump = 0.1;

// The log likelihood ratio under a law with three moments right: Poisson, in jumps of any size.
double gain_of(const Excess& own) {
  if (!(own.ties > 0 && own.variance > 0)) return 0;
  const double jump = std::max(own.skew / own.variance, kLeastJump);
  const double rise = jump * own.ties / own.variance;
  return own.variance / (jump * jump) * ((1 + rise) * std::log1p(rise) - rise);
}

class LayerSearch {
 public:
  LayerSearch(const std::vector<PairExcess>& pairs, const TieExcess& whole, int nodes)
      : pairs_(pairs), whole_(whole), nodes_(nodes) {
    weights_.reserve(pairs.size());
    for (const PairExcess& pair : pairs) {
      all_ += pair.excess;
      weights_.push_back(pair.excess.ties / std::sqrt(pair.excess.variance + kSpareVariance));
    }
  }

  Circle run() const {
    std::vector<double> belonging(nodes_, 1);
    // A strong circle has raised its members' factors, and so left the other nodes in excess too.
    for (std::size_t node = 0; node < whole_.node_logs.size(); ++node) {
      belonging[node] = std::max(whole_.node_logs[node], 0.0);
    }
    for (int step = 0; step < kPowerSteps; ++step) {
      const std::vector<double> pulls = pulls_of(belonging);
      const double most = *std::max_element(pulls.begin(), pulls.end());
      if (!(most > 0)) return {};
      for (int node = 0; node < nodes_; ++node) {
        belonging[node] = kKeptShare * belonging[node] + std::max(pulls[node] / most, 0.0);
      }
    }
    Circle best;
    for (int step = 0; step < kCuttingSteps; ++step) {
      const Circle found = cut(pulls_of(belonging));
      if (found.strength() > best.strength()) best = found;
      std::fill(belonging.begin(), belonging.end(), 0.0);
      for (const int node : found.members) belonging[node] = 1;
    }
    return best;
  }

 private:
  std::vector<double> pulls_of(const std::vector<double>& belonging) const {
    std::vector<double> pulls(nodes_);
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      const PairExcess& pair = pairs_[index];
      pulls[pair.first] += weights_[index] * belonging[pair.second];
      pulls[pair.second] += weights_[index] * belonging[pair.first];
    }
    return pulls;
  }

  // The strongest of the circles that have every node above some pull.
  Circle cut(const std::vector<double>& pulls) const {
    std::vector<int> order(nodes_);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return pulls[a] > pulls[b]; });
    std::vector<int> place_of(nodes_);
    for (int place = 0; place < nodes_; ++place) place_of[order[place]] = place;
    std::vector<Excess> added(nodes_);
    const int most = nodes_ / kNodesPerMember;
    for (const PairExcess& pair : pairs_) {
      const int place = std::max(place_of[pair.first], place_of[pair.second]);
      if (place < most) added[place] += pair.excess;
    }
    Circle best;
    Circle circle{0, std::log(whole_.layers.size()), {}};
    Excess own;
    for (int size = 1; size <= most; ++size) {
      own += added[size - 1];
      circle.members.push_back(order[size - 1]);
      circle.choices += std::log((nodes_ - size + 1.0) / size);
      const Excess others{0, all_.variance - own.variance, 0, all_.squares - own.squares};
      circle.gain = gain_of(own) / (others.dispersion() * variance_left(own, circle.members));
      if (size >= kFewestMembers && circle.strength() > best.strength()) best = circle;
    }
    return best;
  }

  // The members' factors take up a share of a circle's excess, at both ends of each pair. That of a
  // circle with few ties to others is nearly all taken, and what is left says nothing.
  double variance_left(const Excess& own, const std::vector<int>& members) const {
    if (whole_.node_variances.empty()) return 1;
    double whole = 0;
    for (const int node : members) whole += whole_.node_variances[node];
    const double left = 4 * own.variance < whole ? 1 - 2 * own.variance / whole : 0.5;
    return left * left;
  }

  const std::vector<PairExcess>& pairs_;
  const TieExcess& whole_;
  int nodes_;
  std::vector<double> weights_;  // of the pairs
  Excess all_;
};

}  // namespace

Circle find_circle(const TieHistory& history, TieWindow window) {
  const TieExcess excess = find_tie_excess(history, window);
  Circle best;
  for (const std::vector<PairExcess>& pairs : excess.layers) {
    const Circle found = LayerSearch(pairs, excess, history.nodes).run();
    if (found.strength() > best.strength()) best = found;
  }
  return best;
}

}  // namespace duase
