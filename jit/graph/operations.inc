// The table of the graph's operations. A row is the name and then the fields of an OperationInfo, and the sentence
// above it names the inputs in their order. The order of the rows means nothing.
//
// An operation whose row names no state, memory or allocation is pure: equal inputs give an equal result.

// Values and choices

// The value with these bits. It is in no block, and is available everywhere.
WEFT_OPERATION(Constant, .result = kTagged | kMachine, .payload = PayloadKind::Bits)
// The input that belongs to the predecessor by which its block was entered.
WEFT_OPERATION(Phi, .further_inputs = kTagged | kMachine, .result = kTagged | kMachine)
// If the condition holds the second input, and otherwise the third.
WEFT_OPERATION(Select, .inputs = {kBoolean, kTagged | kMachine, kTagged | kMachine}, .result = kTagged | kMachine)
// The bits that the value has in a register, read as the wanted type with no check. That type cannot be a vector.
WEFT_OPERATION(Cast, .inputs = {kTagged | kMachine}, .result = kTagged | kMachine, .payload = PayloadKind::Wanted)
// The table's entry for the value's tag.
WEFT_OPERATION(LookUpByTag, .inputs = {kTagged}, .result = kTagged, .payload = PayloadKind::TagTable)

// Addresses

// The address of a slot of the value stack, counted from the physical frame's base.
WEFT_OPERATION(Address, .result = kPointer, .payload = PayloadKind::StackSlot)
// The same, counted from the physical frame's first argument. In a variadic function that is not its base.
WEFT_OPERATION(ArgumentAddress, .result = kPointer, .payload = PayloadKind::StackSlot)
// The address, moved on by a number of bytes.
WEFT_OPERATION(Offset, .inputs = {kAddress | kAccessor, kInteger}, .result = kPointer)

// 64-bit integers. A result that does not fit wraps around.

// The sum of two integers.
WEFT_OPERATION(IntAdd, .inputs = {kInteger, kInteger}, .result = kInteger)
// The first integer less the second.
WEFT_OPERATION(IntSubtract, .inputs = {kInteger, kInteger}, .result = kInteger)
// The product of two integers.
WEFT_OPERATION(IntMultiply, .inputs = {kInteger, kInteger}, .result = kInteger)
// The dividend over the divisor, rounded down. The divisor must not be zero.
WEFT_OPERATION(IntFloorDivide, .inputs = {kInteger, kInteger}, .result = kInteger)
// What that division leaves over, which has the divisor's sign.
WEFT_OPERATION(IntModulo, .inputs = {kInteger, kInteger}, .result = kInteger)
// What is left of the dividend by a division that rounds towards zero. The divisor must be above zero.
WEFT_OPERATION(IntRemainder, .inputs = {kInteger, kInteger}, .result = kInteger)
// The dividend over the divisor, both read as unsigned. The divisor must not be zero.
WEFT_OPERATION(UnsignedDivide, .inputs = {kInteger, kInteger}, .result = kInteger)
// The bits that are set in both integers.
WEFT_OPERATION(IntAnd, .inputs = {kInteger, kInteger}, .result = kInteger)
// The bits that are set in either.
WEFT_OPERATION(IntOr, .inputs = {kInteger, kInteger}, .result = kInteger)
// The bits that are set in just one.
WEFT_OPERATION(IntXor, .inputs = {kInteger, kInteger}, .result = kInteger)
// The integer shifted left by the count, or right if that is negative. Zeros come in, so 64 places leave zero.
WEFT_OPERATION(IntShift, .inputs = {kInteger, kInteger}, .result = kInteger)

// 32-bit integers. A result that does not fit wraps around, and a shift uses the low five bits of its count.

// The product of two integers.
WEFT_OPERATION(Int32Multiply, .inputs = {kInt32, kInt32}, .result = kInt32)
// The bits that are set in both.
WEFT_OPERATION(Int32And, .inputs = {kInt32, kInt32}, .result = kInt32)
// The bits that are set in either.
WEFT_OPERATION(Int32Or, .inputs = {kInt32, kInt32}, .result = kInt32)
// The bits that are set in just one.
WEFT_OPERATION(Int32Xor, .inputs = {kInt32, kInt32}, .result = kInt32)
// The integer shifted left by the count.
WEFT_OPERATION(Int32ShiftLeft, .inputs = {kInt32, kInt32}, .result = kInt32)
// The integer shifted right by the count, keeping its sign.
WEFT_OPERATION(Int32ShiftRight, .inputs = {kInt32, kInt32}, .result = kInt32)
// The integer shifted right by the count, with zeros coming in.
WEFT_OPERATION(Int32ShiftRightUnsigned, .inputs = {kInt32, kInt32}, .result = kInt32)

// 64-bit floats, as IEEE 754 has them

// The sum of two floats.
WEFT_OPERATION(FloatAdd, .inputs = {kFloat, kFloat}, .result = kFloat)
// The first float less the second.
WEFT_OPERATION(FloatSubtract, .inputs = {kFloat, kFloat}, .result = kFloat)
// The product of two floats.
WEFT_OPERATION(FloatMultiply, .inputs = {kFloat, kFloat}, .result = kFloat)
// The first float over the second.
WEFT_OPERATION(FloatDivide, .inputs = {kFloat, kFloat}, .result = kFloat)
// The float with its sign flipped.
WEFT_OPERATION(FloatNegate, .inputs = {kFloat}, .result = kFloat)
// The float with its sign cleared.
WEFT_OPERATION(FloatAbsolute, .inputs = {kFloat}, .result = kFloat)
// The float rounded down to a whole one.
WEFT_OPERATION(FloatFloor, .inputs = {kFloat}, .result = kFloat)
// The float rounded up to a whole one.
WEFT_OPERATION(FloatCeiling, .inputs = {kFloat}, .result = kFloat)
// The float's square root.
WEFT_OPERATION(FloatSquareRoot, .inputs = {kFloat}, .result = kFloat)

// Conversions

// The float that is nearest to the number.
WEFT_OPERATION(ToFloat, .inputs = {kNumber}, .result = kFloat)
// The float without its fraction. If that is out of range, or is no number, the result is the least integer.
WEFT_OPERATION(Truncate, .inputs = {kFloat}, .result = kInteger)
// The float as an integer, if it is a whole number within 2^53 and is not -0. Otherwise the float itself.
WEFT_OPERATION(Narrow, .inputs = {kFloat}, .result = kNumber)
// The integer's low 32 bits.
WEFT_OPERATION(WrapToInt32, .inputs = {kInteger}, .result = kInt32)
// The 32 bits, read as a signed integer.
WEFT_OPERATION(SignExtend, .inputs = {kInt32}, .result = kInteger)
// The 32 bits, read as an unsigned integer.
WEFT_OPERATION(ZeroExtend, .inputs = {kInt32}, .result = kInteger)
// The 32-bit float that is nearest to the float.
WEFT_OPERATION(RoundToFloat32, .inputs = {kFloat}, .result = kFloat32)
// The same number in 64 bits.
WEFT_OPERATION(WidenFloat32, .inputs = {kFloat32}, .result = kFloat)

// Tests

// Whether the first integer is below the second.
WEFT_OPERATION(IntLess, .inputs = {kInteger, kInteger}, .result = kBoolean)
// Whether the first integer is at most the second.
WEFT_OPERATION(IntLessEqual, .inputs = {kInteger, kInteger}, .result = kBoolean)
// Whether the first integer is below the second, when both are read as unsigned.
WEFT_OPERATION(UnsignedLess, .inputs = {kInteger, kInteger}, .result = kBoolean)
// Whether the product of two integers would wrap around.
WEFT_OPERATION(ProductOverflows, .inputs = {kInteger, kInteger}, .result = kBoolean)
// Whether the integer is beyond 2^53 or below -2^53, where floats have gaps. Of 2^53 itself it may say either.
WEFT_OPERATION(IsInexact, .inputs = {kInteger}, .result = kBoolean)
// Whether the first float is below the second. No test of floats holds for a NaN.
WEFT_OPERATION(FloatLess, .inputs = {kFloat, kFloat}, .result = kBoolean)
// Whether the first float is at most the second.
WEFT_OPERATION(FloatLessEqual, .inputs = {kFloat, kFloat}, .result = kBoolean)
// Whether two floats are equal.
WEFT_OPERATION(FloatEqual, .inputs = {kFloat, kFloat}, .result = kBoolean)
// Whether two values have the same tag and the same bits.
WEFT_OPERATION(Identical, .inputs = {kTagged, kTagged}, .result = kBoolean)
// Whether the value has the wanted type.
WEFT_OPERATION(HasType, .inputs = {kTagged}, .result = kBoolean, .payload = PayloadKind::Wanted)
// Whether the condition fails.
WEFT_OPERATION(Not, .inputs = {kBoolean}, .result = kBoolean)
// Whether both conditions hold.
WEFT_OPERATION(Both, .inputs = {kBoolean, kBoolean}, .result = kBoolean)
// Whether either condition holds.
WEFT_OPERATION(Either, .inputs = {kBoolean, kBoolean}, .result = kBoolean)

// Loads and stores

// Reads a field of the container. For an immutable field this is pure.
WEFT_OPERATION(Load, .inputs = {kAddress}, .result = kTagged, .payload = PayloadKind::FieldAccess,
               .reads = &kEverything)
// Sets a field of the container to the value's bits.
WEFT_OPERATION(Store, .inputs = {kAddress, kInteger | kAddress}, .payload = PayloadKind::FieldAccess,
               .writes = &kEverything)
// Reads the container's slot with the index.
WEFT_OPERATION(LoadSlot, .inputs = {kAddress, kInteger}, .result = kAny, .payload = PayloadKind::SlotAccess,
               .reads = &kEverything)
// Sets the container's slot with the index to the value, and tells the collector if it must know.
WEFT_OPERATION(StoreSlot, .inputs = {kAddress, kInteger, kTagged}, .payload = PayloadKind::SlotAccess,
               .writes = &kEverything)
// Reads the slot of the value stack that is at the address.
WEFT_OPERATION(LoadRegister, .inputs = {kPointer}, .result = kAny, .reads = &kValueStack)
// Sets the slot of the value stack that is at the address to the value.
WEFT_OPERATION(StoreRegister, .inputs = {kPointer, kTagged | kMachine}, .writes = &kValueStack)
// From untagged data, reads the element with the index. A narrow integer is extended to 32 bits.
WEFT_OPERATION(LoadRaw, .inputs = {kPointer, kInteger}, .result = kMachine | kFloat, .payload = PayloadKind::RawType,
               .reads = &kRawMemory)
// In untagged data, sets the element with the index to the number. A narrow integer takes the low bits.
WEFT_OPERATION(StoreRaw, .inputs = {kPointer, kInteger, kMachine | kFloat}, .payload = PayloadKind::RawType,
               .writes = &kRawMemory)
// Adds one to the counter at the address.
WEFT_OPERATION(Count, .inputs = {kPointer}, .writes = &kCounters)
// The object's length, as Object::border gives it.
WEFT_OPERATION(Border, .inputs = {kObject}, .result = kInteger, .reads = &kBorders)

// What a front end has defined for itself, and lowers itself. Each input has just one type.
WEFT_OPERATION(Primitive, .further_inputs = kTagged | kMachine, .result = kTagged | kMachine,
               .payload = PayloadKind::Primitive, .reads = &kRawMemory, .writes = &kRawMemory)

// Allocation. It starts no collection: that waits for the next poll or call.

// Makes an object with the shape, and with nil in every slot.
WEFT_OPERATION(NewObject, .result = kObject | kInstance, .payload = PayloadKind::ObjectLayout, .is_allocation = true)
// Makes an array of slots that are all nil.
WEFT_OPERATION(NewSlotArray, .result = kPointer, .payload = PayloadKind::Capacity, .is_allocation = true)
// Makes an instance of another kind, zeroed. The stores that follow must fill it in.
WEFT_OPERATION(NewCell, .result = kInstance, .payload = PayloadKind::CellLayout, .is_allocation = true)
// Makes a box that holds the value.
WEFT_OPERATION(NewBox, .inputs = {kTagged}, .result = kBox, .is_allocation = true)
// Makes a function that captures the boxes. If it is embedded in an instance, that one's shape follows.
WEFT_OPERATION(NewClosure, .further_inputs = kBox | kPointer, .result = kCallable,
               .payload = PayloadKind::ClosureLayout, .is_allocation = true)

// Checks. To exit is to rebuild the frames of the node's state, and go on from there in a lower tier.

// Exits unless the condition holds.
WEFT_OPERATION(Guard, .inputs = {kBoolean}, .state = StateUse::Required)
// Exits unless the value has the wanted type, and is then that value. Without a state, a pass has proved that it has.
WEFT_OPERATION(CheckType, .inputs = {kTagged}, .result = kTagged, .payload = PayloadKind::Wanted,
               .state = StateUse::Optional)
// Lets the runtime collect or interrupt, given how many slots of the value stack are in use. If script is to run, it
// exits first. So when it returns, nothing that the code can read has changed.
WEFT_OPERATION(Poll, .inputs = {kInteger}, .payload = PayloadKind::PollKind, .state = StateUse::Required,
               .may_collect = true)

// Calls

// Calls the helper with the inputs. The helper says what they are, what it gives, and what it reads and writes.
WEFT_OPERATION(CallHelper, .further_inputs = kTagged, .result = kTagged, .payload = PayloadKind::Helper,
               .reads = &kEverything, .writes = &kEverything)
// Calls a function, and gives its first result. The inputs are how many slots are in use, the function, its executable,
// the address of the arguments, and their count. Even a built-in may write anything, since its entry may run finalizers.
WEFT_OPERATION(Call, .inputs = {kInteger, kCallable, kPointer, kPointer, kInteger}, .result = kAny,
               .payload = PayloadKind::CallKind, .state = StateUse::Required, .reads = &kEverything,
               .writes = &kEverything, .may_collect = true)
// How many results the Call gave.
WEFT_OPERATION(ResultCount, .inputs = {kAny}, .result = kInteger)
// Runs an instruction as the lower tiers do, given how many slots are in use. Gives whether it jumps.
WEFT_OPERATION(SlowPath, .inputs = {kInteger}, .result = kBoolean, .payload = PayloadKind::SlowInstruction,
               .state = StateUse::Required, .reads = &kEverything, .writes = &kEverything,
               .may_collect = true)

// The ends of blocks

// Goes to the successor.
WEFT_OPERATION(Goto, .ends_block = true, .successors = 1)
// Goes to the first successor if the condition holds, and otherwise to the second.
WEFT_OPERATION(Branch, .inputs = {kBoolean}, .ends_block = true, .successors = 2)
// Goes to the successor of the case that equals the integer, or to the last successor if none does.
WEFT_OPERATION(Switch, .inputs = {kInteger}, .payload = PayloadKind::Cases, .ends_block = true, .successors = 1)
// Always exits.
WEFT_OPERATION(Exit, .state = StateUse::Required, .ends_block = true)
// Returns the first result, and the count of all. The others are already on the value stack.
WEFT_OPERATION(Return, .inputs = {kTagged | kMachine, kInteger}, .reads = &kValueStack, .ends_block = true)
// Gives the frame to the function, with its executable and the count of the arguments that are already in place.
WEFT_OPERATION(TailCall, .inputs = {kFunction, kPointer, kInteger}, .reads = &kEverything, .writes = &kEverything,
               .ends_block = true)
