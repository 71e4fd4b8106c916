#include "parts/joined.h"

#include <algorithm>

#include "embedding/residual_norms.h"
#include "svd/gram.h"

namespace duase {
namespace {

// The rows that are active in any part.
ActiveSet unite(const std::vector<Outline>& outlines, Side side, int nodes, int blocks,
                std::size_t edges) {
  std::vector<std::uint32_t> ids;
  for (const Outline& outline : outlines) {
    std::vector<std::uint32_t> both;
    both.reserve(ids.size() + outline.ids[side].size());
    std::set_union(ids.begin(), ids.end(), outline.ids[side].begin(), outline.ids[side].end(),
                   std::back_inserter(both));
    ids = std::move(both);
  }
  ids.shrink_to_fit();
  return active_set(nodes, blocks, std::move(ids), edges);
}

// Calls move(own, whole) with the index of each number in the panel of a part and in the whole one.
template <typename Move>
void for_each_place(const std::vector<std::uint32_t>& places, std::size_t width, Executor& executor,
                    const Move& move) {
  executor.for_ranges(places.size(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    const auto move_rows = [&](auto lanes) {
      for (std::size_t row = begin; row < end; ++row) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          move(lanes * row + lane, lanes * places[row] + lane);
        }
      }
    };
    // A loop of a known length is unrolled.
    width == kFewestLanes ? move_rows(std::integral_constant<std::size_t, kFewestLanes>())
                          : move_rows(width);
  });
}

}  // namespace

class JoinedParts::Sum : public Operator {
 public:
  Sum(const JoinedParts& parts, std::size_t edges, double magnitude)
      : parts_(parts), edges_(edges), magnitude_(magnitude) {}

  std::size_t size(Side side) const override { return parts_.size_[side]; }
  int lanes() const override { return choose_lanes(edges_, size(short_side())); }
  std::size_t cost() const override { return edges_; }
  double magnitude() const override { return magnitude_; }

  void multiply(Side onto, const double* x, double* y, Executor& executor) const override {
    send(onto == kLeft ? Request::kOntoLeft : Request::kOntoRight, opposite(onto), x, onto, y,
         executor);
  }

  // If no two parts share a row of the long side, the Gram matrix is the sum of their own, and that
  // side's panel need not travel.
  void multiply_twice(const double* x, double* between, double* y,
                      Executor& executor) const override {
    const Side side = short_side();
    std::size_t long_rows = 0;
    for (const auto& places : parts_.places_) long_rows += places[opposite(side)].size();
    if (long_rows == size(opposite(side))) {
      send(Request::kTwice, side, x, side, y, executor);
    } else {
      Operator::multiply_twice(x, between, y, executor);
    }
  }

 private:
  void send(Request request, Side from, const double* x, Side onto, double* y,
            Executor& executor) const {
    std::array<const double*, 2> inputs{};
    std::array<double*, 2> outputs{};
    inputs[from] = x;
    outputs[onto] = y;
    parts_.exchange(request, lanes(), inputs, {}, outputs, executor);
  }

  const JoinedParts& parts_;
  std::size_t edges_;
  double magnitude_;
};

JoinedParts::JoinedParts(const Shape& shape, Courier& courier, Executor& executor)
    : courier_(courier) {
  std::vector<Outline> outlines = courier.outlines();
  Outline whole;
  for (const Outline& outline : outlines) {
    whole.edges += outline.edges;
    whole.magnitude = std::max(whole.magnitude, outline.magnitude);
    whole.asymmetry += outline.asymmetry;
  }
  check_embeddable(whole.edges, whole.magnitude);
  places_.resize(outlines.size());
  executor.for_each(2, [&](std::size_t task) {
    const Side side = task == 0 ? kLeft : kRight;
    ActiveSet& set = problem_.active[side];
    set = side == kLeft ? unite(outlines, side, shape.senders, shape.layers, whole.edges)
                        : unite(outlines, side, shape.receivers, shape.times, whole.edges);
    size_[side] = set.size();
    const BlockPositions positions = set.block_positions(0);
    for (std::size_t part = 0; part < outlines.size(); ++part) {
      places_[part][side] = std::move(outlines[part].ids[side]);
      for (std::uint32_t& id : places_[part][side]) id = static_cast<std::uint32_t>(positions[id]);
    }
  });
  problem_.matrix = std::make_unique<Sum>(*this, whole.edges, whole.magnitude);
  problem_.is_symmetric =
      shape.slices() == 1 && shape.senders == shape.receivers && whole.asymmetry == 0;
  courier.open({problem_.matrix->lanes(), problem_.matrix->short_side(), whole.magnitude});
}

Problem JoinedParts::take_problem() { return std::move(problem_); }

SideValues JoinedParts::sums_of_squares(const Problem& problem, double unit,
                                        Executor& executor) const {
  SideValues sums{std::vector<double>(size_[kLeft]), std::vector<double>(size_[kRight])};
  std::array<const double*, 2> scales{};
  if (!problem.scales[kLeft].empty()) {
    scales = {problem.scales[kLeft].data(), problem.scales[kRight].data()};
  }
  exchange(Request::kSquares, 1, scales, {unit}, {sums[kLeft].data(), sums[kRight].data()},
           executor);
  return sums;
}

void JoinedParts::exchange(Request request, std::size_t width,
                           const std::array<const double*, 2>& inputs,
                           const std::vector<double>& last, const std::array<double*, 2>& outputs,
                           Executor& executor) const {
  const auto length = [&](std::size_t part, const auto& panels) {
    return width * ((panels[kLeft] != nullptr ? places_[part][kLeft].size() : 0) +
                    (panels[kRight] != nullptr ? places_[part][kRight].size() : 0));
  };
  for (std::size_t part = 0; part < places_.size(); ++part) {
    double* question = courier_.question(part, length(part, inputs) + last.size());
    for (const Side side : {kLeft, kRight}) {
      const double* const input = inputs[side];
      if (input == nullptr) continue;
      for_each_place(places_[part][side], width, executor,
                     [=](std::size_t own, std::size_t whole) { question[own] = input[whole]; });
      question += width * places_[part][side].size();
    }
    std::copy(last.begin(), last.end(), question);
  }
  courier_.ask(request);
  for (const Side side : {kLeft, kRight}) {
    if (outputs[side] != nullptr) std::fill_n(outputs[side], width * size_[side], 0.0);
  }
  // Always in this order, so that the rounding is the same every time.
  for (std::size_t part = 0; part < places_.size(); ++part) {
    const double* answer = courier_.answer(part, length(part, outputs));
    for (const Side side : {kLeft, kRight}) {
      double* const output = outputs[side];
      if (output == nullptr) continue;
      for_each_place(places_[part][side], width, executor,
                     [=](std::size_t own, std::size_t whole) { output[whole] += answer[own]; });
      answer += width * places_[part][side].size();
    }
  }
}

Part::Part(const NetworkView& network, const Terms& terms, Executor& executor) : network_(network) {
  if (network.edges() == 0) return;
  network_.largest_weight = terms.magnitude;
  problem_ = adjacency_problem(network_, executor, {terms.lanes, terms.short_side});
  between_ = Panel(terms.lanes * problem_.matrix->size(opposite(terms.short_side)));
}

std::size_t Part::answer_length(Request request, std::size_t question_length) const {
  if (!problem_.matrix) return 0;
  const Operator& matrix = *problem_.matrix;
  if (request == Request::kSquares) {
    const std::size_t both = matrix.size(kLeft) + matrix.size(kRight);
    return question_length == 1 || question_length == both + 1 ? both : 0;
  }
  const bool is_twice = request == Request::kTwice;
  const Side onto = is_twice ? matrix.short_side() : request == Request::kOntoLeft ? kLeft : kRight;
  const std::size_t lanes = matrix.lanes();
  const bool fits = question_length == lanes * matrix.size(is_twice ? onto : opposite(onto));
  return fits ? lanes * matrix.size(onto) : 0;
}

void Part::answer(Request request, const double* question, std::size_t question_length,
                  double* answer, Executor& executor) {
  const Operator& matrix = *problem_.matrix;
  if (request == Request::kTwice) {
    matrix.multiply_twice(question, between_.data(), answer, executor);
  } else if (request != Request::kSquares) {
    matrix.multiply(request == Request::kOntoLeft ? kLeft : kRight, question, answer, executor);
  } else {
    const double* const unit = question + question_length - 1;
    const double* const middle = question_length > 1 ? question + matrix.size(kLeft) : question;
    problem_.scales = {std::vector<double>(question, middle), std::vector<double>(middle, unit)};
    for (const std::vector<double>& sums : sums_of_squares(network_, problem_, *unit, executor)) {
      answer = std::copy(sums.begin(), sums.end(), answer);
    }
  }
}

}  // namespace duase
