#pragma once

#include <vector>

namespace duase {

// Which pairs of nodes are tied in each period. Everything is counted from 0.
struct TieHistory {
  struct Pair {
    int first;
    int second;
    int layer;
  };
  int nodes = 0;
  int layers = 0;
  int directions = 1;  // the ties that a pair can have in one period
  std::vector<Pair> pairs;
  std::vector<std::vector<int>> periods;  // a pair is listed once for each of its ties
};

// The last `lag` of the periods [begin, end), against the others.
struct TieWindow {
  int begin;
  int end;
  int lag;
};

// How far the later ties of some pairs exceed what is expected if the rate of events changed
// only by a factor for each layer and each node. Given a pair's total they are hypergeometric, so
// nothing need be assumed about which pairs are usually tied.
struct Excess {
  double ties = 0;
  double variance = 0;
  double skew = 0;     // the third cumulant
  double squares = 0;  // of the pairs' own `ties`

  Excess& operator+=(const Excess& other) {
    ties += other.ties;
    variance += other.variance;
    skew += other.skew;
    squares += other.squares;
    return *this;
  }
  // Ties that persist, or are returned at once, vary this many times as much as independent ones.
  double dispersion() const { return squares > variance ? (squares + 1) / (variance + 1) : 1; }
};

struct PairExcess {
  int first;
  int second;
  int total;
  int later;
  Excess excess;
};

struct TieExcess {
  // Without the pairs that are always or never tied, and the layers that have no others.
  std::vector<std::vector<PairExcess>> layers;
  // For each node, the log of its factor and the sum over its pairs. Both are empty if the nodes
  // needed no factors.
  std::vector<double> node_logs;
  std::vector<double> node_variances;
};

TieExcess find_tie_excess(const TieHistory& history, TieWindow window);

}  // namespace duase
