#include "series/tie_excess.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace duase {
namespace {

// Factors for the nodes take up a tenth of the evidence for a circle. So they are fitted only if
// the nodes vary this many times as much as their pairs explain. For a hundred nodes, that is 3.5
// standard deviations above chance.
constexpr double kLeastNodeDispersion = 1.5;

constexpr int kLayerSteps = 2;
constexpr int kNodeSteps = 4;
// Both ends of a pair move at once, and whole steps would swing to and fro.
constexpr double kNodeDamping = 2.0 / 3;
constexpr double kLongestStep = 1.5;
// Beyond this, rounding would leave a pair no variance.
constexpr double kMostLogOdds = 12;

// The ties that one pair can have.
struct Room {
  double total;
  double later;
};

using Layer = std::vector<PairExcess>;

std::vector<Layer> count_ties(const TieHistory& history, TieWindow window, Room room) {
  std::vector<std::array<int, 2>> counts(history.pairs.size());
  for (int period = window.begin; period < window.end; ++period) {
    const std::size_t is_later = period >= window.end - window.lag ? 1 : 0;
    for (const int pair : history.periods[period]) ++counts[pair][is_later];
  }
  std::vector<Layer> layers(history.layers);
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const TieHistory::Pair& pair = history.pairs[index];
    const int total = counts[index][0] + counts[index][1];
    if (total > 0 && total < room.total) {
      layers[pair.layer].push_back({pair.first, pair.second, total, counts[index][1], {}});
    }
  }
  layers.erase(std::remove_if(layers.begin(), layers.end(), std::mem_fn(&Layer::empty)),
               layers.end());
  return layers;
}

// The mean is the entry that gives the table of (later or not) by (tied or not) this odds ratio,
// and the variance is one over the sum of the table's reciprocals (Cornfield, 1956).
Excess excess_at(double odds, const PairExcess& pair, Room room) {
  const double total = pair.total;
  const double b = room.total + (odds - 1) * (total + room.later);
  const double c = odds * total * room.later;
  const double mean = 2 * c / (b + std::sqrt(std::max(b * b - 4 * (odds - 1) * c, 0.0)));
  const double tied = 1 / (mean * (total - mean));
  const double untied = 1 / ((room.later - mean) * (room.total - room.later - total + mean));
  const double variance = 1 / (total * tied + (room.total - total) * untied);
  // The skew is the derivative of the variance by the log odds.
  const double bend =
      total * (total - 2 * mean) * tied * tied -
      (room.total - total) * (room.total - total - 2 * (room.later - mean)) * untied * untied;
  const double ties = pair.later - mean;
  return {ties, variance, variance * variance * variance * bend, ties * ties};
}

// How fast a pair's log odds follow the log of its rate of events, for each total of its ties.
// More events make the ties of busy pairs all but certain, which must not pass for a circle.
std::vector<double> odds_slopes(Room room) {
  std::vector<double> slopes(static_cast<std::size_t>(room.total), 1);
  for (std::size_t total = 1; total < slopes.size(); ++total) {
    const double chance = static_cast<double>(total) / room.total;
    slopes[total] = -std::log1p(-chance) / chance;
  }
  return slopes;
}

// What an excess says about the log of a rate.
Excess about_rate(const Excess& excess, double slope) {
  const double ties = slope * excess.ties;
  return {ties, slope * slope * excess.variance, 0, ties * ties};
}

// Newton's step for such a log, kept short where there is little to go by.
double step_for(const Excess& excess) {
  return std::clamp(excess.ties / (excess.variance + 0.5), -kLongestStep, kLongestStep);
}

// Sets each pair's excess, and improves the logs of the layers' factors. Returns what is then left
// to say about those of the nodes.
std::vector<Excess> fit_layers(std::vector<Layer>& layers, Room room,
                               const std::vector<double>& node_logs,
                               std::vector<double>& layer_logs) {
  const std::vector<double> slopes = odds_slopes(room);
  std::vector<Excess> nodes(node_logs.size());
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    Excess all;
    for (PairExcess& pair : layers[layer]) {
      const double rise = layer_logs[layer] + node_logs[pair.first] + node_logs[pair.second];
      const double log_odds = std::clamp(slopes[pair.total] * rise, -kMostLogOdds, kMostLogOdds);
      pair.excess = excess_at(std::exp(log_odds), pair, room);
      all += about_rate(pair.excess, slopes[pair.total]);
    }
    const double step = step_for(all);
    layer_logs[layer] += step;
    for (PairExcess& pair : layers[layer]) {
      pair.excess.ties -= step * slopes[pair.total] * pair.excess.variance;
      const Excess own = about_rate(pair.excess, slopes[pair.total]);
      nodes[pair.first] += own;
      nodes[pair.second] += own;
    }
  }
  return nodes;
}

bool vary_together(const std::vector<Excess>& nodes) {
  double together = 0;
  double apart = 0;
  for (const Excess& node : nodes) {
    together += node.ties * node.ties;
    apart += node.squares;
  }
  return together > kLeastNodeDispersion * apart;
}

}  // namespace

TieExcess find_tie_excess(const TieHistory& history, TieWindow window) {
  const double directions = history.directions;
  const Room room{directions * (window.end - window.begin), directions * window.lag};
  TieExcess found{count_ties(history, window, room), {}, {}};
  std::vector<double> node_logs(history.nodes);
  std::vector<double> layer_logs(found.layers.size());
  std::vector<Excess> nodes;
  for (int step = 0; step < kLayerSteps; ++step) {
    nodes = fit_layers(found.layers, room, node_logs, layer_logs);
  }
  if (!vary_together(nodes)) return found;
  for (int step = 0; step < kNodeSteps; ++step) {
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      node_logs[node] += kNodeDamping * step_for(nodes[node]);
    }
    nodes = fit_layers(found.layers, room, node_logs, layer_logs);
  }
  found.node_logs = node_logs;
  for (const Excess& node : nodes) found.node_variances.push_back(node.variance);
  return found;
}

}  // namespace duase
