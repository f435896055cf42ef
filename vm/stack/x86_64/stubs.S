// What C++ cannot express: the ways from optimized code into the runtime, and a call on another stack.
  .intel_syntax noprefix
  .text

// Registers are saved in words by their DWARF numbers. Compiled code uses only the low half of xmm0 to xmm15.
  .set saved_bytes, 34 * 8

  .macro for_each_register general, vector
  .set number, 0
  .irp register, rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15
    \general \register
    .set number, number + 1
  .endr
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    \vector \index
  .endr
  .endm

  .macro save_general register
  mov [rsp + number * 8], \register
  .endm
  .macro save_vector index
  movq qword ptr [rsp + (17 + \index) * 8], xmm\index
  .endm
  .macro restore_general register
  mov \register, [rsp + number * 8]
  .endm
  .macro restore_vector index
  movq xmm\index, qword ptr [rsp + (17 + \index) * 8]
  .endm

  .macro enter_and_save
  push rbp
  mov rbp, rsp
  sub rsp, saved_bytes
  for_each_register save_general, save_vector
  .endm

// Keeps every register, so that a loop spills nothing for its poll.
  .globl weft_poll_stub
  .hidden weft_poll_stub
  .type weft_poll_stub, @function
weft_poll_stub:
  enter_and_save
  call weft_poll_from_optimized
  for_each_register restore_general, restore_vector
  leave
  ret
  .size weft_poll_stub, . - weft_poll_stub

// The other three pop the optimized frame and jump to weft_resume_rebuilt, which takes the thread in r12 and returns to
// that frame's caller. No register but rbp is callee-saved there.

// Called by a failed guard, whose values may be in any register.
  .globl weft_exit_stub
  .hidden weft_exit_stub
  .type weft_exit_stub, @function
weft_exit_stub:
  enter_and_save
  mov rdi, rsp
  mov rsi, [rbp]
  lea rdx, [rbp + 16]
  call weft_rebuild_at_exit
  mov rbp, [rbp]
  jmp .Lresume
  .size weft_exit_stub, . - weft_exit_stub

// Takes the place of an instruction that has faulted, whose address is in rdi. The frame's values are all lost.
  .globl weft_fault_stub
  .hidden weft_fault_stub
  .type weft_fault_stub, @function
weft_fault_stub:
  and rsp, -16
  call weft_rebuild_at_fault
  jmp .Lresume
  .size weft_fault_stub, . - weft_fault_stub

// Returned to, with a callee's two result words.
  .globl weft_return_stub
  .hidden weft_return_stub
  .type weft_return_stub, @function
weft_return_stub:
  mov rdi, rax
  mov rsi, rdx
  call weft_deliver_results
.Lresume:
  mov r12, rax
  leave
  jmp weft_resume_rebuilt
  .size weft_return_stub, . - weft_return_stub

  .globl weft_call_on_stack
  .hidden weft_call_on_stack
  .type weft_call_on_stack, @function
weft_call_on_stack:
  push rbp
  mov rbp, rsp
  mov rsp, rdx
  call rsi
  leave
  ret
  .size weft_call_on_stack, . - weft_call_on_stack

  .section .note.GNU-stack, "", @progbits
