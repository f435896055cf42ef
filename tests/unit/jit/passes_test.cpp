// Each file under graphs/ is a test. Its folder is the name of a pass, and it holds a graph, a line "=>", and the graph
// that the pass must make of it. In graphs/verifier, what follows "=>" is the fault that the verifier must find, and a
// file may hold several such pairs, with blank lines between them. A line that starts with "#" is a comment.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "jit/graph/print.h"
#include "jit/graph/verify.h"
#include "jit/passes/pipeline.h"
#include "tests/unit/jit/graph_parser.h"

namespace weft::jit {
namespace {

namespace fs = std::filesystem;

struct Example {
  std::string before, after;
};

std::vector<Example> read_examples(const fs::path& file) {
  std::vector<Example> examples(1);
  bool is_after = false;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (line.empty() && is_after) examples.emplace_back();
    if (line.empty() || line == "=>") {
      is_after = !line.empty();
    } else if (!line.starts_with('#')) {
      (is_after ? examples.back().after : examples.back().before) += line + '\n';
    }
  }
  return examples;
}

std::string print_blocks(const Graph& graph) {
  std::string text = print(graph);
  return text.substr(text.find('\n') + 1);
}

// The ids of new nodes depend on how many constants were made, so they are numbered afresh, from 100.
void number_new_nodes(Graph& graph, size_t old_count) {
  uint32_t next = 100;
  for (const Block* block : graph.blocks) {
    for (const std::vector<Node*>* nodes : {&block->phis, &block->nodes}) {
      for (Node* node : *nodes) {
        if (node->id >= old_count) node->id = next++;
      }
    }
  }
}

void check_pass(const Pass& pass, const Example& example) {
  std::unique_ptr<Graph> graph = parse_graph(example.before);
  ASSERT_EQ(print_blocks(*graph), example.before);
  ASSERT_EQ(find_fault(*graph), std::nullopt);
  size_t old_count = graph->node_count();
  pass.run(*graph);
  EXPECT_EQ(find_fault(*graph), std::nullopt);
  number_new_nodes(*graph, old_count);
  std::string after = print_blocks(*graph);
  EXPECT_TRUE(after == example.after) << "The pass made:\n" << after;
}

class GraphFile : public testing::TestWithParam<fs::path> {};

TEST_P(GraphFile, GivesWhatItSays) {
  std::string folder = GetParam().parent_path().filename();
  const Pass* pass = find_pass(folder);
  ASSERT_TRUE(pass != nullptr || folder == "verifier") << "no pass is called " << folder;
  for (const Example& example : read_examples(GetParam())) {
    if (pass != nullptr) {
      check_pass(*pass, example);
    } else {
      EXPECT_EQ(find_fault(*parse_graph(example.before)).value_or("no fault") + '\n', example.after);
    }
  }
}

std::vector<fs::path> graph_files() {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator("graphs")) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

INSTANTIATE_TEST_SUITE_P(Graphs, GraphFile, testing::ValuesIn(graph_files()));

TEST(Passes, EachHasATest) {
  for (const Pass& pass : all_passes()) EXPECT_TRUE(fs::exists(fs::path("graphs") / pass.name)) << pass.name;
}

}  // namespace
}  // namespace weft::jit
