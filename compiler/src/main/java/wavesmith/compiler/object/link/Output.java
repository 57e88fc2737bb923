package wavesmith.compiler.object.link;

import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.object.MetadataNode;
import wavesmith.isa.object.ObjectUnit.Section;

/** Takes the pieces of a program in their order. Bytes and text come from the same calls, so that they agree. */
interface Output {
    void function(LinkedProgram.Code code, int alignment);

    /** Fills the code with an instruction up to an alignment, and then for {@code bytes} more. */
    void padCode(int instruction, int alignment, int bytes);

    void descriptor(LinkedKernel kernel);

    void assembly(ModuleAssembly.Contents contents);

    void variable(Variable variable, Section section);

    /** Puts the variables that follow, which are all {@code DATA}, in a section of this name. */
    void namedSection(String name, int alignment);

    /** Gives a second name to a place in a function or a variable that came before. */
    void alias(Program.Alias alias, long size);

    /** Names something that is used, and that the loader must provide. */
    void external(Symbol symbol);

    /** Names a number, for the linker alone. */
    void constant(String name, int value);

    void metadata(MetadataNode.Mapping metadata);
}
