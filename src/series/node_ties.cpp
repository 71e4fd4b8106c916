#include "series/node_ties.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace duase {
namespace {

// Edges whose features differ by less than this share of their squares differ by rounding alone.
constexpr double kAlike = 1e-14;
constexpr std::size_t kNodesPerTask = 16;

struct Tie {
  int partner;
  int layer;
  int time;
  double weight;
};

// The edges of each of the question's nodes.
std::vector<std::vector<Tie>> gather_ties(const NetworkView& network, const TieQuestion& question,
                                          Executor& executor) {
  const Shape& shape = network.shape;
  const int* own = question.as_sender ? network.from : network.to;
  const int* other = question.as_sender ? network.to : network.from;
  std::vector<int> places(question.as_sender ? shape.senders : shape.receivers, -1);
  std::vector<std::size_t> counts(places.size());
  for (std::size_t edge = 0; edge < network.edges(); ++edge) ++counts[own[edge] - 1];
  std::vector<std::vector<Tie>> ties(question.nodes.size());
  for (std::size_t place = 0; place < ties.size(); ++place) {
    places[question.nodes[place]] = static_cast<int>(place);
    ties[place].reserve(counts[question.nodes[place]]);
  }
  for (int time = 0; time < shape.times; ++time) {
    executor.poll();
    for (int layer = 0; layer < shape.layers; ++layer) {
      const std::size_t slice = shape.slice(layer, time);
      for (std::size_t edge = network.begin(slice); edge < network.end(slice); ++edge) {
        const int place = places[own[edge] - 1];
        if (place >= 0) ties[place].push_back({other[edge] - 1, layer, time, network.weight(edge)});
      }
    }
  }
  return ties;
}

bool is_next(const Tie& tie, const Tie& next) {
  return next.time == tie.time + 1 && next.partner == tie.partner && next.layer == tie.layer;
}

// Sums over the edges of one series.
struct Moments {
  double reach = 0;    // the largest that an edge adds, before what is expected of it is taken off
  double last = 0;     // what the last edge added
  double squares = 0;  // of what each adds
  double steps = 0;    // the squares of each cell's steps
  double fourths = 0;  // and their fourth powers

  void add_step(double step) {
    steps += step * step;
    fourths += step * step * step * step;
  }
};

// The series of one node, from its ties in order of partner, layer and time.
class NodeTally {
 public:
  NodeTally(const TieQuestion& question, int node)
      : question_(question),
        times_(static_cast<int>(question.scales.size())),
        features_(question.features()),
        is_present_(times_, true),
        exposure_(times_ + 1),
        usual_(features_, times_ + 1),
        parts_(features_) {
    for (int time = 0; time < times_; ++time) {
      if (question.own) is_present_[time] = question.own->contains(node, time);
      exposure_[time + 1] = exposure_[time] + (is_present_[time] ? question.scales[time] : 0);
    }
  }

  void learn_usual(const std::vector<Tie>& ties) {
    const Stay always{0, times_};
    std::vector<double> sums(features_);
    for (std::size_t index = 0; index < ties.size(); ++index) {
      describe(ties[index]);
      for (int feature = 0; feature < features_; ++feature) sums[feature] += parts_[feature];
      const int partner = ties[index].partner;
      const bool is_last = index + 1 == ties.size();
      if (!question_.partners) {
        if (is_last) spread(sums, {&always, &always + 1});
      } else if (is_last || ties[index + 1].partner != partner) {
        spread(sums, question_.partners->of(partner));
        std::fill(sums.begin(), sums.end(), 0);
      }
    }
    for (int time = 1; time < times_; ++time) {
      for (int feature = 0; feature < features_; ++feature) {
        usual_(feature, time) += usual_(feature, time - 1);
      }
    }
  }

  void write(const std::vector<Tie>& ties, const TieSeries& series) {
    std::vector<Moments> moments(features_);
    for (std::size_t index = 0; index < ties.size(); ++index) {
      const Tie& tie = ties[index];
      const bool goes_on = index > 0 && is_next(ties[index - 1], tie);
      const bool starts = !goes_on && is_observed(tie.partner, tie.time - 1);
      const bool ends = !(index + 1 < ties.size() && is_next(tie, ties[index + 1])) &&
                        is_observed(tie.partner, tie.time + 1);
      describe(tie);
      const double scale = question_.scales[tie.time];
      const double total = usual_(0, tie.time);
      const double by_usual = total > 0 ? parts_[0] / total : 0;
      for (int feature = 0; feature < features_; ++feature) {
        const double expected = feature > 0 ? by_usual * usual_(feature, tie.time) : 0;
        const double effect = (parts_[feature] - expected) / scale;
        series.values[cell(feature, tie.time)] += effect;
        series.sampling[cell(feature, tie.time)] += effect * effect;
        series.floors[feature] = std::max(series.floors[feature], effect * effect);
        Moments& own = moments[feature];
        own.reach = std::max(own.reach, std::abs(parts_[feature] / scale));
        own.squares += effect * effect;
        if (goes_on) own.add_step(effect - own.last);
        if (starts) own.add_step(effect);
        if (ends) own.add_step(effect);
        own.last = effect;
      }
    }
    for (int time = 0; time < times_; ++time) {
      if (is_present_[time]) series.values[time] -= usual_(0, time);
    }
    const auto periods = std::count(is_present_.begin(), is_present_.end(), true);
    for (int feature = 0; feature < features_; ++feature) {
      const Moments& own = moments[feature];
      if (series.floors[feature] <= kAlike * own.reach * own.reach) series.floors[feature] = 0;
      if (own.fourths == 0) continue;
      const double lasting = std::max(1 - own.steps / (2 * own.squares), 0.0);
      // Cells that move together make steps that are larger than their own.
      const double steps = std::max(own.steps, squared_steps(series.values + cell(feature, 0)));
      series.lumps[feature] =
          lasting * static_cast<double>(periods - 1) * own.fourths / steps / steps;
    }
  }

 private:
  std::size_t cell(int feature, int time) const {
    return static_cast<std::size_t>(feature) * times_ + time;
  }

  double squared_steps(const double* values) const {
    double sum = 0;
    for (int time = 1; time < times_; ++time) {
      const double step = values[time] - values[time - 1];
      if (is_present_[time] && is_present_[time - 1]) sum += step * step;
    }
    return sum;
  }

  bool is_observed(int partner, int time) const {
    return time >= 0 && time < times_ && is_present_[time] &&
           (!question_.partners || question_.partners->contains(partner, time));
  }

  // Puts what an edge adds to each feature in `parts_`.
  void describe(const Tie& tie) {
    auto part = parts_.begin();
    *part++ = std::abs(tie.weight);
    for (int axis = 0; axis < question_.basis.rows(); ++axis) {
      *part++ = tie.weight * question_.basis(axis, tie.partner);
    }
    for (const int layer : question_.layers) *part++ = layer == tie.layer ? tie.weight : 0;
  }

  // Shares out the `sums` among the periods of the `stays`, as steps in `usual_`.
  void spread(const std::vector<double>& sums, Presence::Stays stays) {
    double together = 0;
    for (const Stay& stay : stays) together += exposure_[stay.end] - exposure_[stay.begin];
    if (together <= 0) return;
    for (const Stay& stay : stays) {
      for (int feature = 0; feature < features_; ++feature) {
        usual_(feature, stay.begin) += sums[feature] / together;
        usual_(feature, stay.end) -= sums[feature] / together;
      }
    }
  }

  const TieQuestion& question_;
  int times_;
  int features_;
  std::vector<bool> is_present_;
  std::vector<double> exposure_;  // the sum of the scales of the node's periods before each time
  Matrix usual_;                  // features x times, per unit of scale
  std::vector<double> parts_;
};

}  // namespace

void tally_ties(const NetworkView& network, const TieQuestion& question, Executor& executor,
                const TieSeries& series) {
  std::vector<std::vector<Tie>> ties = gather_ties(network, question, executor);
  const std::size_t features = question.features();
  const std::size_t cells = features * network.shape.times;
  executor.for_ranges(ties.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t place = begin; place < end; ++place) {
      std::sort(ties[place].begin(), ties[place].end(), [](const Tie& a, const Tie& b) {
        return std::tie(a.partner, a.layer, a.time) < std::tie(b.partner, b.layer, b.time);
      });
      NodeTally tally(question, question.nodes[place]);
      tally.learn_usual(ties[place]);
      tally.write(ties[place], {series.values + place * cells, series.sampling + place * cells,
                                series.floors + place * features, series.lumps + place * features});
    }
  });
}

}  // namespace duase
