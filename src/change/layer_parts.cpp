#include "change/layer_parts.h"

#include <numeric>

namespace duase {

std::vector<double> layer_parts(const NetworkView& network, const Positions& left,
                                const double* inverses, const double* weights, Executor& executor) {
  const Shape& shape = network.shape;
  const std::size_t d = left.d;
  std::vector<double> parts(shape.layers);
  executor.for_each(parts.size(), [&](std::size_t layer) {
    std::vector<double> term(d * shape.receivers);
    std::vector<double> sent(d);
    for (int time = 0; time < shape.times; ++time) {
      if (weights[time] == 0) continue;
      executor.poll();
      const std::size_t slice = shape.slice(static_cast<int>(layer), time);
      int sender = -1;
      for (std::size_t edge = network.begin(slice); edge < network.end(slice); ++edge) {
        if (network.sender(edge) != sender) {
          sender = network.sender(edge);
          const std::size_t row = left.find(sender, layer);
          for (std::size_t l = 0; l < d; ++l) {
            sent[l] = row < left.rows() ? weights[time] * left.column(l)[row] * inverses[l] : 0;
          }
        }
        double* received = &term[d * network.receiver(edge)];
        const double weight = network.weight(edge);
        for (std::size_t l = 0; l < d; ++l) received[l] += weight * sent[l];
      }
    }
    parts[layer] = std::inner_product(term.begin(), term.end(), term.begin(), 0.0);
  });
  return parts;
}

}  // namespace duase
