package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Packing;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Values;
import wavesmith.isa.MemoryShapes;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;

/** Ray tracing: tests of a ray against the nodes of a bounding volume hierarchy, and the stack of nodes to visit. */
final class RayIntrinsics {
    private final SizedBuilder code;
    private final Values values;

    RayIntrinsics(SizedBuilder code, Values values) {
        this.code = code;
        this.values = values;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.image.bvh.intersect.ray" -> testFourChildren(call);
            case "amdgcn.image.bvh.dual.intersect.ray" ->
                testEightChildren(call, "*TT:dwcTTdq", IMAGE_BVH_DUAL_INTERSECT_RAY);
            case "amdgcn.image.bvh8.intersect.ray" -> testEightChildren(call, "*TT:dwcTTwq", IMAGE_BVH8_INTERSECT_RAY);
            case "amdgcn.ds.bvh.stack.rtn", "amdgcn.ds.bvh.stack.push4.pop1.rtn" ->
                pushAndPop(call, "ww:wwq#", DS_BVH_STACK_RTN_B32);
            case "amdgcn.ds.bvh.stack.push8.pop1.rtn" -> pushAndPop(call, "ww:wwo#", DS_BVH_STACK_PUSH8_POP1_RTN_B32);
            case "amdgcn.ds.bvh.stack.push8.pop2.rtn" -> pushAndPop(call, "dw:wwo#", DS_BVH_STACK_PUSH8_POP2_RTN_B64);
            case "amdgcn.s.wait.bvhcnt" -> {
                call.expect(":#");
                code.effect(call.require(S_WAIT_BVHCNT), call.immediate(0) & 0xffff);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** The operands are node, extent, origin, direction, inverse direction and resource. */
    private void testFourChildren(IntrinsicCall call) {
        call.expect("q:nw*FFq");
        int nodeBits = call.type(0).bits();
        boolean isShort = isVector3(call.type(3), Type.HALF);
        if ((nodeBits != 32 && nodeBits != 64)
                || !isVector3(call.type(2), Type.FLOAT)
                || !(isShort || isVector3(call.type(3), Type.FLOAT))) {
            throw call.malformed();
        }
        int opcode = call.require(nodeBits == 32 ? IMAGE_BVH_INTERSECT_RAY : IMAGE_BVH64_INTERSECT_RAY);
        boolean isGrouped = MemoryShapes.hasRayGroups(code.target(), Opcode.of(opcode));
        List<Node> groups = new ArrayList<>(List.of(call.argument(0), call.argument(1), call.argument(2)));
        if (isShort) {
            groups.add(shortDirections(call, isGrouped));
        } else {
            Collections.addAll(groups, call.argument(3), call.argument(4));
        }
        List<Node> addresses = new ArrayList<>();
        for (Node group : groups) {
            Collections.addAll(addresses, isGrouped ? new Node[] {group} : code.words(group));
        }
        Node test = test(call, opcode, addresses);
        test.setModifiers(isShort ? Modifiers.A16 : 0);
        call.give(test);
    }

    /** With groups, each dword has one axis of both directions. Without, the inverse follows the direction. */
    private Node shortDirections(IntrinsicCall call, boolean isGrouped) {
        Node[] halves = new Node[6];
        for (int i = 0; i < halves.length; i++) {
            halves[i] = isGrouped
                    ? values.element(call.value(3 + i % 2), i / 2)
                    : values.element(call.value(3 + i / 3), i % 3);
        }
        return code.tuple(Packing.pack(code, halves, 16));
    }

    /** The operands are base, extent, instance mask, origin, direction, nodes and resource. An instance changes the ray. */
    private void testEightChildren(IntrinsicCall call, String shape, int opcode) {
        call.expect(shape);
        Type result = call.type().member(0);
        if (result.bits() != 32 * Opcode.of(opcode).def(0).dwords() || !isVector3(call.type(3), Type.FLOAT)) {
            throw call.malformed();
        }
        Node extentAndMask = code.tuple(call.argument(1), code.zeroExtend(call.argument(2), Byte.SIZE));
        Node test = test(
                call,
                call.require(opcode),
                List.of(call.argument(0), extentAndMask, call.argument(3), call.argument(4), call.argument(5)));
        Node origin = code.result(test, 1, Type.dwords(3));
        Node direction = code.result(test, 2, Type.dwords(3));
        call.give(values.fromMembers(
                call.type(),
                values.fromWhole(result, test),
                values.fromWhole(call.type(3), origin),
                values.fromWhole(call.type(4), direction)));
    }

    private Node test(IntrinsicCall call, int opcode, List<Node> addresses) {
        List<Node> sources = new ArrayList<>(List.of(call.argument(call.count() - 1), code.none(), code.none()));
        sources.addAll(addresses);
        Node test = code.machine(opcode, sources.toArray(new Node[0]));
        test.setDetail(Access.plain(AddressSpace.GLOBAL, 0, 1));
        return test;
    }

    /** The operands are the stack's address, the node last visited, the children and the stack's size. */
    private void pushAndPop(IntrinsicCall call, String shape, int opcode) {
        call.expect(shape);
        Node next = code.effect(
                call.require(opcode), call.field(3, 0xffff), call.argument(0), call.argument(1), call.argument(2));
        next.addFlags(Flags.DIVERGENT);
        call.givePair(next, code.result(next, 1, Type.I32));
    }

    private static boolean isVector3(Type type, Type element) {
        return type.isVector() && type.lanes() == 3 && type.scalar().equals(element);
    }
}
