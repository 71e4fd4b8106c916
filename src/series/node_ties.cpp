#include "series/node_ties.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/buffer.h"
#include "core/radix_sort.h"

namespace duase {
namespace {

// Edges whose features differ by less than this share of their squares differ by rounding alone.
constexpr double kAlike = 1e-14;
constexpr std::size_t kNodesPerTask = 16;
constexpr std::size_t kMostChunks = 16;

struct Tie {
  int partner;
  int layer;
  int time;
  double weight;
};

// The edges of the question's nodes, node by node and in order of time.
struct GatheredTies {
  std::vector<std::size_t> starts;  // of each node's, and their end
  Buffer<Tie> ties;
};

// A counting sort, in which each chunk of periods has its own place among every node's ties.
GatheredTies gather_ties(const NetworkView& network, const TieQuestion& question,
                         Executor& executor) {
  const Shape& shape = network.shape;
  const int* own = question.as_sender ? network.from : network.to;
  const int* other = question.as_sender ? network.to : network.from;
  const std::size_t nodes = question.nodes.size();
  std::vector<int> places(question.as_sender ? shape.senders : shape.receivers, -1);
  for (std::size_t at = 0; at < nodes; ++at) places[question.nodes[at]] = static_cast<int>(at);
  const std::size_t chunk =
      divide_up(shape.slices(), std::min(1 + network.edges() / kEdgesPerTask, kMostChunks));
  std::vector<std::vector<std::size_t>> cursors(divide_up(shape.slices(), chunk));
  executor.for_ranges(shape.slices(), chunk, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t> counts(nodes + 1);
    const std::size_t last = network.begin(end);
    for (std::size_t edge = network.begin(begin); edge < last; ++edge) {
      ++counts[places[own[edge] - 1] + 1];
    }
    cursors[begin / chunk].assign(counts.begin() + 1, counts.end());
  });
  GatheredTies gathered{std::vector<std::size_t>(nodes + 1), {}};
  std::size_t total = 0;
  for (std::size_t place = 0; place < nodes; ++place) {
    for (auto& cursor : cursors) total += std::exchange(cursor[place], total);
    gathered.starts[place + 1] = total;
  }
  gathered.ties = Buffer<Tie>(total);
  executor.for_ranges(shape.slices(), chunk, [&](std::size_t begin, std::size_t end) {
    std::vector<std::size_t>& next = cursors[begin / chunk];
    for (std::size_t slice = begin; slice < end; ++slice) {
      const auto layer = static_cast<int>(slice % shape.layers);
      const auto time = static_cast<int>(slice / shape.layers);
      const std::size_t last = network.end(slice);
      for (std::size_t edge = network.begin(slice); edge < last; ++edge) {
        const int place = places[own[edge] - 1];
        if (place < 0) continue;
        gathered.ties[next[place]++] = {other[edge] - 1, layer, time, network.weight(edge)};
      }
    }
  });
  return gathered;
}

// By partner and layer, keeping the order of time.
void sort_ties(std::vector<Tie>& ties, std::vector<Tie>& spare, std::size_t partners, int layers) {
  spare.resize(ties.size());
  radix_sort(
      ties.size(), bits_for(partners * layers),
      [&](std::size_t at) {
        return static_cast<std::size_t>(ties[at].partner) * layers + ties[at].layer;
      },
      [&](std::size_t at, std::size_t place) { spare[place] = ties[at]; },
      [&] { ties.swap(spare); });
}

bool is_next(const Tie& tie, const Tie& next) {
  return next.time == tie.time + 1 && next.partner == tie.partner && next.layer == tie.layer;
}

// Sums over the edges of one series.
struct Moments {
  double reach = 0;    // the largest that an edge adds, before what is expected of it is taken off
  double last = 0;     // what the last edge added
  double squares = 0;  // of what each adds
  double largest = 0;  // of those squares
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
  NodeTally(const TieQuestion& question, std::size_t place)
      : question_(question),
        place_(place),
        times_(static_cast<int>(question.scales.size())),
        features_(question.features()),
        is_present_(times_, true),
        exposure_(times_ + 1),
        usual_(features_, times_ + 1),
        parts_(features_) {
    for (int time = 0; time < times_; ++time) {
      if (question.own) is_present_[time] = question.own->contains(question.nodes[place], time);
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
    for (int feature = 0; feature < features_; ++feature) {
      std::fill_n(series.values + cell(feature, 0), times_, 0);
      std::fill_n(series.sampling + cell(feature, 0), times_, 0);
    }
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
        Moments& own = moments[feature];
        own.largest = std::max(own.largest, effect * effect);
        own.reach = std::max(own.reach, std::abs(parts_[feature] / scale));
        own.squares += effect * effect;
        if (goes_on) own.add_step(effect - own.last);
        if (starts) own.add_step(effect);
        if (ends) own.add_step(effect);
        own.last = effect;
      }
    }
    for (int time = 0; time < times_; ++time) {
      if (is_present_[time]) series.values[cell(0, time)] -= usual_(0, time);
    }
    const auto periods = std::count(is_present_.begin(), is_present_.end(), true);
    for (int feature = 0; feature < features_; ++feature) {
      const Moments& own = moments[feature];
      const bool can_vary = own.largest > kAlike * own.reach * own.reach;
      series.floors[column(feature)] = can_vary ? own.largest : 0;
      series.lumps[column(feature)] = 0;
      if (own.fourths == 0) continue;
      const double lasting = std::max(1 - own.steps / (2 * own.squares), 0.0);
      // Cells that move together make steps that are larger than their own.
      const double steps = std::max(own.steps, squared_steps(series.values + cell(feature, 0)));
      series.lumps[column(feature)] =
          lasting * static_cast<double>(periods - 1) * own.fourths / steps / steps;
    }
  }

 private:
  std::size_t column(int feature) const {
    return feature == 0 ? place_ : question_.nodes.size() + place_ * (features_ - 1) + feature - 1;
  }

  std::size_t cell(int feature, int time) const { return column(feature) * times_ + time; }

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
  std::size_t place_;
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
  const GatheredTies gathered = gather_ties(network, question, executor);
  const Shape& shape = network.shape;
  const int partners = question.as_sender ? shape.receivers : shape.senders;
  executor.for_ranges(
      question.nodes.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
        std::vector<Tie> ties;
        std::vector<Tie> spare;
        for (std::size_t place = begin; place < end; ++place) {
          const Tie* all = gathered.ties.data();
          ties.assign(all + gathered.starts[place], all + gathered.starts[place + 1]);
          sort_ties(ties, spare, partners, shape.layers);
          NodeTally tally(question, place);
          tally.learn_usual(ties);
          tally.write(ties, series);
        }
      });
}

}  // namespace duase
