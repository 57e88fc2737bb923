package wavesmith.compiler.report;

import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.SourceMap;
import wavesmith.compiler.pipeline.Observer;
import wavesmith.compiler.pipeline.Passes;
import wavesmith.compiler.read.IrLines;

/** Gives a module that has no debug locations the lines of its own IR, before any pass changes it. */
record IrLineMapper(IrLines lines) implements Observer {
    @Override
    public void after(String pass, Program program) {
        if (pass.equals(Passes.LIBRARIES) && program.definitions().stream().allMatch(f -> f.sourceMap() == null)) {
            SourceMap map = new SourceMap(lines::at);
            for (Function function : program.definitions()) {
                function.setSourceMap(map);
                map.add(function.location(), function.location());
                for (Block block : function.blocks()) {
                    for (Node node = block.first(); node != null; node = node.next()) {
                        map.add(node.location(), node.location());
                    }
                }
            }
        }
    }
}
