#include "series/partners.h"

#include <algorithm>
#include <cmath>

#include "core/simd.h"

namespace duase {
namespace {

void add_multiple(double factor, const double* from, std::size_t count, double* to) {
  run_vectorised([&](auto width) DUASE_INLINE {
    std::size_t at = 0;
    for (Vector<width> terms; at + width <= count; at += width) {
      load(terms, from + at);
      add_to(to + at, factor * terms);
    }
    for (; at < count; ++at) to[at] += factor * from[at];
  });
}

}  // namespace

void partner_series(const NodePlaces& nodes, Executor& executor, double* series) {
  const int count = nodes.usual.rows();
  const std::size_t periods = nodes.periods;
  executor.for_each(nodes.usual.columns(), [&](std::size_t axis) {
    const auto own = [&](int node) { return series + (axis * count + node) * periods; };
    Matrix effects(static_cast<int>(periods), nodes.basis.columns());
    for (int node = 0; node < count; ++node) {
      std::copy_n(nodes.places[axis * count + node], periods, own(node));
      const double slope = nodes.usual(node, static_cast<int>(axis)) / nodes.levels[node];
      add_multiple(-slope, nodes.shares[node], periods, own(node));
      const double scale = 1 / std::sqrt(nodes.levels[node]);
      for (int effect = 0; effect < effects.columns(); ++effect) {
        add_multiple(scale * nodes.basis(node, effect), own(node), periods, &effects(0, effect));
      }
    }
    for (int node = 0; node < count; ++node) {
      const double scale = -std::sqrt(nodes.levels[node]);
      for (int effect = 0; effect < effects.columns(); ++effect) {
        add_multiple(scale * nodes.basis(node, effect), &effects(0, effect), periods, own(node));
      }
    }
  });
}

}  // namespace duase
