// Turns one function's tree into bytecode, in one pass.
//
// Registers are a stack: the receiver, the parameters, then each scope's variables and each expression's temporaries.
// The collector trusts liveness, so no register may be read on any path that has not written it, even a path that
// cannot be taken. Code that leaves a `finally` or a for-of loop jumps to a pad, which lies outside that statement's
// handler, cleans up, and then goes on leaving.
#pragma once

#include <deque>
#include <functional>
#include <variant>

#include "vm/bytecode/builder.h"
#include "vm/js/compiler/lexer.h"
#include "vm/js/compiler/stack_budget.h"
#include "vm/js/compiler/syntax.h"
#include "vm/js/execution/coroutine.h"
#include "vm/js/execution/function_info.h"
#include "vm/js/execution/type_set.h"
#include "vm/js/instructions/operation_table.h"
#include "vm/js/runtime/realm.h"

namespace weft::js::compiler {

// What the generators of one tree share.
struct Compilation {
  Thread& thread;
  std::shared_ptr<SourceUnit> unit;
  Realm& realm = Realm::of(thread);  // A lazy function is compiled for its own realm, not for its caller's.
  StackBudget stack{};
  std::optional<CompileError> error{};
};

// What a function's parent decides about it.
struct Identity {
  std::string name;
  std::vector<Capture> captures{};
  uint32_t field_count = 0;
  uint32_t name_begin = 0;
};

class Generator {
 public:
  Generator(Compilation& compilation, Function& function, Identity identity);

  Code* generate();                   // Null after an error.
  Code* generate_module_functions();  // The code that creates only the hoisted functions.

 private:
  using Reg = uint16_t;
  using Input = std::variant<Reg, Value, Node*>;

  struct Label {
    std::vector<uint32_t> jumps;
  };
  // Frees the registers that were allocated during its life.
  class Temporaries {
   public:
    explicit Temporaries(Generator& generator) : top_(generator.top_), saved_(top_) {}
    Temporaries(const Temporaries&) = delete;
    Temporaries& operator=(const Temporaries&) = delete;
    ~Temporaries() { top_ = saved_; }

   private:
    Reg& top_;
    Reg saved_;
  };
  struct EnteredScope {
    Scope* scope;
    Scope* previous;
    Reg top, variable_top;
    size_t open_locals;
  };

  enum class Leaving : uint8_t { Break, Continue, Return };
  struct Exit {
    Leaving how;
    size_t target;  // Indexes `controls_`.
    Label pad;
  };
  // A statement that code can jump out of.
  struct Control {
    enum Kind : uint8_t { kLabelled, kSwitch, kLoop, kOther };

    Kind kind = kOther;
    Atom* label = nullptr;
    std::optional<Reg> value{};  // Set only if the statement must clean up. Holds what is being returned or thrown.
    Label end{}, next{};
    std::vector<Exit> exits{};
  };
  struct Range {
    uint32_t begin, end;
  };

  // A place to assign to, whose parts have been evaluated.
  struct Reference {
    enum Kind : uint8_t { kStatic, kDynamic, kField, kIndex, kPrivate, kSuper, kInvalid };

    Kind kind;
    Node* node;
    Reg object = 0, key = 0, receiver = 0;
    String* name = nullptr;
  };
  enum class Binding : bool { Assign, Initialize };
  // What an anonymous function or class is called: a text, or else the key in a register.
  struct Name {
    std::string text{};
    std::optional<Reg> key{};
    std::string qualifier{};  // Comes before the text in stack traces.
  };

  // generator.cpp
  void fail(const char* message);
  bool is_too_deep();
  uint32_t here() const { return builder_.next_index(); }
  uint32_t emit(Opcode opcode, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0, int32_t x = 0);
  void jump(Opcode opcode, Label& label, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0);
  void jump_on_type(bool sense, Reg value, TypeSet types, Label& label);
  void jump_on_equal(bool sense, Reg value, Value other, Label& label);
  void jump_on_constant(Opcode with_register, Reg value, Value other, Label& label);
  void loop_to(uint32_t head);
  void bind(Label& label);
  Reg allocate(uint32_t count = 1);
  bool is_temporary(Reg reg) const { return reg >= variable_top_; }
  Reg top_for(Reg to) { return is_temporary(to) && to + 1 == top_ ? to : allocate(); }
  void move(Reg to, Reg from);
  void load_value(Reg to, Value value);
  int32_t constant(Value value) { return static_cast<int32_t>(builder_.constant(value)); }
  String* string(std::string_view text) { return from_utf8(thread_, text); }
  String* name_of(const Atom* atom) { return PropertyKey::from_utf8(thread_, atom->text).name(); }
  void push_input(const Input& input);
  void operate(Operation operation, std::optional<Reg> to, std::initializer_list<Input> inputs);
  void finish_operation(Operation operation, Reg base);
  void throw_error(Intrinsic type, std::string_view message);
  void note_subject(uint32_t begin, uint32_t end);
  void note_subject(Node* node);
  std::string_view path_text(Node& node) const;
  Code* finish();

  // generate_arguments.cpp
  enum class Mapping : uint8_t { Never, WhenLent, AtEntry };
  Mapping choose_mapping() const;
  void load_arguments();
  void map_arguments();
  void map_arguments_if_kept(Call& node, Reg base);  // The callee and the receiver are loaded.

  // generate_functions.cpp
  void enter_function();
  void place_variables();
  void enter_constructor();
  void load_hidden_variables();
  void bind_parameters();
  void generate_body();
  void emit_return(Reg value);
  void leave_constructor();
  std::vector<Variable*> variables_to_capture(const List<Identifier>& references, bool has_eval);
  Code* make_lazy(const FunctionHeader& header, Identity identity, std::span<Variable* const> captured);
  Code* compile_now(Function& function, Identity identity, std::span<Variable* const> captured);
  void make_keeper(Scope& scope);
  void leave_keeper_at_home(Scope& scope);
  Reg new_keeper(Scope& scope, const Variable* outer_keeper);  // In a temporary.
  void closure(Function& function, Reg to, const Name& name, uint32_t field_count = 0);

  // generate_variables.cpp
  EnteredScope enter_scope(Scope* scope);
  void leave_scope(const EnteredScope& entered);
  void start_variables(Scope& scope);
  void start_variable(Variable& variable);
  void hoist_functions(Scope& scope);
  void describe_locals(size_t first_pending);
  void end_locals(size_t first_open);
  static bool has_dynamic_dead_zone(const Variable& variable);
  std::vector<Variable*> dynamic_scopes_for(const Identifier& name) const;
  std::optional<Reg> register_of(Node& node) const;
  void read(Variable& variable, Reg to);
  void write(Variable& variable, Reg value);
  void load_variable(Variable& variable, Reg to);
  void load_static(Identifier& name, Reg to, bool may_be_missing = false);
  void store_static(Identifier& name, Reg value);
  void store_var(Variable& variable, Reg value);
  void initialize(Variable& variable, Reg value);
  void initialize(Identifier& name, Reg value);

  // generate_references.cpp
  Reference refer(Node& target, bool must_copy, bool is_read_too = false);
  Reference refer_to_name(Identifier& name);
  Reference refer_to_member(Member& member, bool must_copy);
  Reference refer_to_super(Member& member);
  std::optional<PropertyKey> static_key(Node& key);
  void set_key(Reference& reference, Node& key, bool must_copy);
  void load(const Reference& reference, Reg to, bool may_be_missing = false);
  void store(const Reference& reference, Reg value);
  void store_private(const Reference& reference, Reg value);
  void get_field(Reg to, Reg object, PropertyKey name);
  void note_store(Node& object, String* name);
  void assignment(Binary& node, std::optional<Reg> to);
  bool may_be_undeclared(Node& target);
  void assign_to_register(Binary& node, Reg variable);
  void logical_assignment(Binary& node, std::optional<Reg> to);
  void update(Unary& node, std::optional<Reg> to);
  void deletion(Node& operand, Reg to);

  // generate_patterns.cpp
  void assign(Node& target, Reg value, Binding binding, Node* source = nullptr);
  void assign_parameter(Node& parameter, Reg value);
  template <class Fetch>
  void assign_element(Node& element, Binding binding, std::vector<Range>* guarded, Fetch fetch);
  void destructure_array(Sequence& pattern, Reg value, Binding binding, Node* source);
  void destructure_object(Object& pattern, Reg value, Binding binding, Node* source);
  void check_destructurable(Property* first, Reg value, Node* source);
  void declaration(Declaration& node);
  void declarator(Binary& node, const Declaration& declaration);

  // generate_expressions.cpp
  void evaluate(Node& node, Reg to);
  void evaluate_named(Node& node, Reg to, const Name& name);
  void evaluate_for(Node& node, Reg to, Node& target);
  static bool writes_only_at_end(Node& node);
  Reg push(Node& node);
  Reg operand(Node& node, bool must_copy = false);
  void discard(Node& node);
  std::optional<Value> constant_of(Node& node);
  void unary(Unary& node, Reg to);
  Reg operand_of_typeof(Node& node);
  void binary(Binary& node, Reg to);
  void arithmetic(TokenKind operation, Reg to, Reg left, Node& right, uint32_t position);
  void logical(Binary& node, Reg to);
  void jump_if_decided(Binary& node, Reg value, Label& label);
  void cut_chain_if_nullish(Node& link, Reg value);
  void conditional(Conditional& node, Reg to);
  template <class Body>
  void optional_chain(Reg to, Value if_skipped, Body body);

  // generate_conditions.cpp
  static bool is_comparison(Node& node);
  static std::vector<Binary*> operators_of(Binary& logical);
  void branch(Node& node, bool sense, Label& label);
  void branch_on_all_but_last(Binary& logical, Label& decided);
  void branch_on_logical(Binary& node, bool sense, Label& label);
  bool branch_on_type(Binary& node, bool sense, Label& label);
  void compare(TokenKind operation, bool sense, Reg left, Node& right, Label& label);
  void evaluate_test(Node& node, Reg to);

  // generate_calls.cpp
  Reg allocate_call(std::optional<Reg> to = {});
  void call(Call& node, Reg to);
  void load_callee(Node& callee, Reg base);
  void load_method(const Reference& reference, Reg base);
  void finish_call(Call& node, Reg base, std::optional<Reg> new_target);
  void load_chained_callee(Node& member, Reg base);
  void try_direct_eval(Call& node, Reg base, bool has_array, Label& done);
  void super_call(Call& node, Reg to);
  void call_method(Reg to, Reg method, Reg receiver, std::optional<Reg> argument = {});
  void call_helper(Reg to, const Native& helper, Reg receiver, std::optional<Reg> argument = {});

  // generate_literals.cpp
  void array_literal(const List<Node>& items, Reg to);
  void object_literal(Object& node, Reg to);
  void new_object(Reg to, ObjectTemplate names);
  Property* fill_template(Object& node, Reg object);
  void define_property(Property& property, Reg object);
  void define_field(Property& property, Reg object, std::optional<Reg> computed_key);
  void define_method(Property& property, Reg object, bool is_enumerable, const std::string& qualifier = {});
  Name name_for(Property& property, std::optional<Reg> computed_key);
  Reg push_key(Property& property);
  Reg value_of(Property& property, std::optional<Reg> computed_key);
  static Value method_flags(const Property& property, bool is_enumerable);
  void template_literal(Template& node, Reg to);
  Value template_object(Template& node);

  // generate_classes.cpp
  void class_definition(Class& node, Reg to, const Name& name);
  void class_member(Property& member, Reg holder, const std::string& qualifier);
  void initializer_body(Class& node, bool is_static);
  void run_initializer(Identifier* fields, Reg receiver);
  void default_constructor_body();

  // generate_statements.cpp
  void begin_statement(StatementStart::Kind kind = StatementStart::kPlain);
  void statements(const List<Node>& list);
  void statement(Node& node);
  void block(Block& node);
  void reset_completion();
  void expression_statement(Node& expression);
  void if_statement(Conditional& node);
  void labelled(Labelled& node);
  void switch_statement(Switch& node);
  bool dispatch_by_search(Switch& node, Reg subject, std::span<Label> labels, Label& otherwise);
  void search_cases(Reg subject, std::span<const std::pair<double, Label*>> cases, Label& otherwise);
  void with_statement(With& node);
  void copy_block_function(FunctionDeclaration& node);

  // generate_control.cpp
  Control pop_control();
  void leave(Leaving how, size_t target, Reg value = 0);
  void jump_statement(Labelled& node);
  void return_statement(Unary& node);
  void catch_here(std::span<const Range> ranges, Reg error, Handler::Purpose purpose = Handler::kCleansUp);
  void catch_here(Range range, Reg error, Handler::Purpose purpose = Handler::kCleansUp) {
    catch_here({&range, 1}, error, purpose);
  }
  void try_catch(Try& node);
  // A Finalizer emits the clean-up code. It is given the register that holds the error, and a function that emits a
  // jump to a label, taken if nothing was thrown.
  using Finalizer = std::function<void(Reg error, const std::function<void(Label&)>& jump_unless_thrown)>;
  void guard(const std::function<void()>& body, uint32_t finalizer_position, const Finalizer& finalize);
  void try_finally(Try& node);

  // generate_disposal.cpp
  template <class Body>
  void dispose_after(Scope* scope, Body body) {  // The scope may be null.
    scope && scope->disposal != Disposal::None ? guard_resources(scope->disposal, body) : body();
  }
  void guard_resources(Disposal disposal, const std::function<void()>& body);
  void add_resource(Disposal disposal, Reg value);

  // generate_loops.cpp
  void return_to_loop_header();
  void for_statement(For& node);
  void for_loop(For& node);
  void renew_loop_variables(Scope* scope);
  void do_while(For& node);
  void evaluate_subject(ForEach& node, Reg to);
  void for_each_body(ForEach& node, Reg value);
  void for_in(ForEach& node);
  void for_of(ForEach& node);

  void call_next(Reg value, Reg iteration, bool is_async, Label& done);
  void check_result(Reg result);
  void close_iterator(Reg iteration, bool is_async);
  void call_return_method(Reg iterator, bool is_async);
  void finish_iteration(Reg iteration, bool is_async, std::span<const Range> guarded, Label& end);

  // generate_counts.cpp
  bool is_counted() const { return builder_.counted_text != nullptr; }
  CountedSite site_at(CountedSite::Kind kind, uint32_t position);
  void count(CountedSite site, uint32_t way = 0);
  void count_entry();
  void begin_counted_statement(StatementStart::Kind kind = StatementStart::kPlain);
  void count_jumps_to(Label& label, const CountedSite& choice, uint32_t way);
  template <class Test>
  void choose(uint32_t position, Label& skip, Test test);

  // generate_suspension.cpp
  Reg suspend(Reg value, Suspension reason);
  void await(Reg value);
  void yield(Unary& node, Reg to);
  void yield_all(Unary& node, Reg to);
  void choose_delegate_method(Reg method, Reg iterator, Reg next, Reg received);

  Compilation& compilation_;
  Thread& thread_;
  Function& function_;
  FunctionBody& body_;
  CodeBuilder builder_;
  FunctionInfo& info_;
  uint32_t position_;
  bool is_strict_;
  Mapping mapping_ = Mapping::Never;
  Reg top_ = 0, variable_top_ = 0;
  Scope* scope_;
  std::vector<Variable*> pending_locals_;  // Initialized by a declaration that has not yet ended.
  std::vector<size_t> open_locals_;
  std::deque<Control> controls_;
  Label* chain_exit_ = nullptr;     // Where the innermost optional chain goes when it is cut short.
  std::optional<Reg> constructed_;  // The new object, or undefined in a plain call.
  std::optional<Reg> completion_;   // The value of a script or an eval.
  Reg coroutine_ = 0;
  Reg resources_ = 0;  // Of the innermost scope that has a `using`.
  std::vector<String*> stored_on_this_;
  uint32_t site_count_ = 0;
};

// Emits a conditional jump to `skip`. With coverage on, falling through counts as way 0 and jumping as way 1. `test`
// emits the jump itself, to the label that it is given.
template <class Test>
void Generator::choose(uint32_t position, Label& skip, Test test) {
  if (!is_counted()) return test(skip);
  CountedSite choice = site_at(CountedSite::kWay, position);
  Label skips, goes_on;
  test(skips);
  jump(Opcode::Jump, goes_on);
  bind(skips);
  count(choice, 1);
  jump(Opcode::Jump, skip);
  bind(goes_on);
  count(choice, 0);
}

template <class Body>
void Generator::optional_chain(Reg to, Value if_skipped, Body body) {
  Label skipped, done;
  Label* outer = std::exchange(chain_exit_, &skipped);
  body();
  chain_exit_ = outer;
  jump(Opcode::Jump, done);
  bind(skipped);
  load_value(to, if_skipped);
  bind(done);
}

// The parts of a function's description that do not depend on its body.
CodeDescription describe_function(Compilation& compilation, const FunctionHeader& header, Identity identity);

}  // namespace weft::js::compiler
