// Shows the name, the verdict and the figures of a function or of a launch.

function figure(className, title, value, unit, remark) {
  const number = element("b", "", value.toLocaleString("en"), element("small", "", unit));
  return element("div", `figure ${className}`, title, number, remark);
}

function kernelFigures(kernel) {
  const resource = (key, title, value, unit) => {
    const className = kernel.limited_by.includes(key) ? "limiting" : "";
    return figure(className, title, value, unit, `allows ${count(kernel.occupancy_by[key], "wave")}`);
  };
  const waves = Array.from({ length: kernel.max_occupancy }, (_, i) => element("i", i < kernel.occupancy ? "held" : ""));
  const spilled = kernel.spilled_vgprs + kernel.spilled_sgprs;
  const spillRemark = spilled ? `${kernel.spilled_vgprs} VGPR, ${kernel.spilled_sgprs} SGPR` : "";
  return [
    figure("", "Occupancy", kernel.occupancy, ` of ${kernel.max_occupancy}`, element("div", "waves", ...waves)),
    resource("vgprs", kernel.agprs ? "VGPRs + AGPRs" : "VGPRs", kernel.vgprs, kernel.agprs ? ` + ${kernel.agprs}` : ""),
    resource("sgprs", "SGPRs", kernel.sgprs, ""),
    resource("lds", "LDS", kernel.lds_bytes + kernel.dynamic_lds_bytes, " B"),
    figure("", "Scratch", kernel.scratch_bytes, " B", kernel.uses_dynamic_stack ? "or more" : "a work item"),
    figure(spilled ? "spilled" : "", "Spilled registers", spilled, "", spillRemark),
    figure("", "Instructions", kernel.instructions, "", count(kernel.code_bytes, "byte")),
  ];
}

function showHeading(name, kind, sentences, figures) {
  document.title = `${name} · ${report.file} · Wavesmith`;
  byId("module").textContent = `${report.file} · ${report.target} · ${kind}`;
  byId("name").textContent = byId("name").title = name;
  byId("verdict").replaceChildren(...sentences.map((sentence) => element("div", "", sentence)));
  byId("figures").replaceChildren(...figures);
}

function showSummary({ name, kernel, verdict, instructions }) {
  const kind = kernel ? `wave${kernel.wave_size}, workgroups of up to ${kernel.max_workgroup_size}` : "callable function";
  const opening = kernel ? [] : ["Its registers count towards those of the kernels that call it."];
  const figures = kernel ? kernelFigures(kernel) : [figure("", "Instructions", instructions, "", "")];
  showHeading(name, kind, [...opening, ...verdict], figures);
}

function showLaunchSummary(name, profile) {
  const { launch, cost, workgroups } = profile;
  const costliest = cost.descending().slice(0, 1);
  const sentences = [
    ...(launch.hasFailed ? ["This launch did not give the expected results."] : []),
    ...costliest.map(([cause, cycles]) => `The largest part, ${profile.share(cycles)}, is ${cause}: ${report.meanings[cause]}.`),
    "Cycles are a model's estimate, not a measurement. A wait that other waves hide costs nothing.",
  ];
  showHeading(name, `launch ${launch.name}`, sentences, [
    figure("", "Cycles", launch.cycles, "", "of a full compute unit"),
    figure("", "Instructions", launch.executed, "", "by all waves"),
    figure("", "Workgroups at once", workgroups, "", `limited by ${launch.limitedBy}`),
  ]);
}
