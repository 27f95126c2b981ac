create or replace function ticketq.refuse_edge(edge ticketq.edge, code text, reason text, problem text) returns void
language plpgsql as $$
begin
  perform ticketq.raise_error(code, reason, format('inputs[%s].dependsOn[%s] %s.', edge.input - 1, edge.list_index, problem),
    json_build_array('inputs', edge.input - 1, 'dependsOn', edge.list_index));
end $$;
