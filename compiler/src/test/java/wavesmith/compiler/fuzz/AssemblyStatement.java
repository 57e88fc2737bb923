package wavesmith.compiler.fuzz;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;

/**
 * Inline assembly, with what it computes.
 *
 * @param constraints any one of which will do, with spaces between them
 * @param meaning from the inputs to the outputs
 */
record AssemblyStatement(
        String text, String constraints, List<Type> outputs, List<Type> inputs, Function<long[], long[]> meaning) {
    private static final List<Type> ONE = List.of(Type.I32);
    private static final List<Type> TWO = List.of(Type.I32, Type.I32);
    private static final List<Type> THREE = List.of(Type.I32, Type.I32, Type.I32);
    private static final List<Type> WIDE = List.of(Type.I64);

    private static final List<AssemblyStatement> ALL = List.of(
            new AssemblyStatement("", "=v,0 =r,0 =s,0,~{memory} =v,0,~{v1},~{v7},~{s9},~{vcc}", ONE, ONE, in -> in),
            new AssemblyStatement("; pair", "=v,0 =s,0 =r,0", WIDE, WIDE, in -> in),
            new AssemblyStatement(
                    "v_xor_b32 $0, $1, $2",
                    "=v,v,v =v,s,v =v,r,v =&v,r,v =v,v,0 ={v3},{v5},{v3} =v,{s12},{v2}",
                    ONE,
                    TWO,
                    in -> new long[] {in[0] ^ in[1]}),
            new AssemblyStatement(
                    "v_add3_u32 $0, $1, $2, $3", "=v,v,v,v =v,r,r,r =v,s,v,v =v,v,r,v =v,v,v,0", ONE, THREE, in ->
                            new long[] {in[0] + in[1] + in[2]}),
            new AssemblyStatement(
                    "v_not_b32 $0, $2\n\tv_and_b32 $1, $2, $3", "=&v,=v,v,v =&v,=&v,s,v =&v,=v,r,v", TWO, TWO, in ->
                            new long[] {~in[0], in[0] & in[1]}),
            new AssemblyStatement(
                    "v_mov_b32 v6, $1\n\tv_or_b32 $0, v6, $2", "=v,v,v,~{v6} =v,s,v,~{v6} =v,r,v,~{v6}", ONE, TWO, in ->
                            new long[] {in[0] | in[1]}),
            new AssemblyStatement(
                    "v_lshlrev_b64 $0, 5, $1", "=v,v =&v,s =v,r =v,0", WIDE, WIDE, in -> new long[] {in[0] << 5}),
            new AssemblyStatement(
                    "s_sub_u32 $0, $1, $2", "=s,s,s,~{scc} =s,0,s,~{scc} ={s14},s,{s15},~{scc}", ONE, TWO, in ->
                            new long[] {in[0] - in[1]}),
            new AssemblyStatement("s_not_b64 $0, $1", "=s,s,~{scc}", WIDE, WIDE, in -> new long[] {~in[0]}));

    static AssemblyStatement withText(String text) {
        return ALL.stream().filter(each -> each.text.equals(text)).findFirst().orElseThrow();
    }

    /** Inputs in scalar registers are made from the i32 that is given. */
    static void writeAny(Scope scope, String uniform) {
        scope.subject();
        scope.choose
                .among(ALL.stream().filter(each -> each.isFor(scope.choose)).toList())
                .write(scope, uniform);
    }

    private boolean isFor(Choices choose) {
        return !text.startsWith("v_")
                || choose.mayUse(
                        Opcode.named(text.substring(0, text.indexOf(' '))).id());
    }

    private void write(Scope scope, String uniform) {
        Draft draft = scope.draft;
        String chosen = scope.choose.word(constraints);
        List<String> each = List.of(chosen.split(",", -1));
        String[] arguments = new String[inputs.size()];
        Arrays.setAll(arguments, i -> {
            Type type = inputs.get(i);
            String constraint = each.get(outputs.size() + i);
            if (!(constraint.equals("0") ? each.getFirst() : constraint).contains("s")) {
                return type + " " + scope.expressions.ofOrConstant(type, 1);
            }
            String bits = type.equals(Type.I32) ? uniform : draft.cast("sext", Type.I32, uniform, type);
            return type + " " + draft.binary("mul", type, bits, scope.choose.constant(type));
        });
        Type type = outputs.size() == 1 ? outputs.getFirst() : Type.struct(outputs, false);
        String result = draft.value("call %s asm %s\"%s\", \"%s\"(%s)"
                .formatted(
                        type,
                        scope.choose.perhaps("sideeffect"),
                        text.replace("\n", "\\0A").replace("\t", "\\09"),
                        chosen,
                        String.join(", ", arguments)));
        scope.absorb(type, result);
    }

    BigInteger[] apply(Type type, BigInteger[][] operands) {
        long[] results = meaning.apply(
                Stream.of(operands).mapToLong(operand -> operand[0].longValue()).toArray());
        BigInteger[] fields = new BigInteger[results.length];
        Arrays.setAll(
                fields,
                i -> Integers.wrap(
                        BigInteger.valueOf(results[i]), outputs.get(i).bits()));
        return type.isAggregate() ? Memory.struct(type, fields) : fields;
    }
}
