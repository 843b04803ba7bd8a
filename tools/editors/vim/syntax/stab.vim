" Highlighting for the .stab files of settle.
if exists('b:current_syntax')
  finish
endif
scriptencoding utf-8

syntax keyword stabDeclaration protocol module import needs compose topology daemon require param
syntax keyword stabDeclaration enum var const global ghost def recursive statement action environment
syntax keyword stabDeclaration fair initial legitimate property query measure override private
syntax keyword stabDeclaration explain faults channel interaction lemma hole
syntax keyword stabControl if then else for let with probability skip any random where as
syntax keyword stabControl send receive on to
syntax keyword stabOperator and or not implies in mod forall exists
syntax keyword stabTemporal always eventually closed every step leadsto unless possibly witness
syntax keyword stabTemporal within until from without almost surely when given messages least greatest expected ensure steps moves
syntax keyword stabTemporal rounds
syntax keyword stabType bool process neighbor set list of up graph capacity lossy unordered drops blocks merges
syntax keyword stabConstant true false none ring path tree central locally distributed synchronous
syntax keyword stabConstant unfair weak strong bound hierarchical crossover globally by
syntax keyword stabConstant transient link crash byzantine broadcast
syntax keyword stabBuiltIn faulty crashed before full
syntax keyword stabBuiltIn m log2 floor ceil sorted reversed
syntax keyword stabBuiltIn n V N index id root degree max_degree diameter distance pred succ port
syntax keyword stabBuiltIn at_port weight abs min max count sum size take drop subsets enabled
syntax keyword stabBuiltIn terminal next moved parent children height
syntax match stabOperator /->\|:=\|[∀∃∈∉∧∨¬⇒⟹≠≤≥→⟶←∪∩∖⊆⊇×−]/
syntax match stabConstant /[⊥∅]/
syntax match stabField /\.\@1<!\.\h\w*/
syntax match stabNumber /\<\d\+\%(\.\d\+\)\=\>/
syntax region stabString start=/"/ skip=/\\./ end=/"/ oneline
syntax match stabComment /#.*/ contains=@Spell

highlight default link stabDeclaration Keyword
highlight default link stabControl Conditional
highlight default link stabOperator Operator
highlight default link stabTemporal Special
highlight default link stabType Type
highlight default link stabConstant Constant
highlight default link stabBuiltIn Function
highlight default link stabNumber Number
highlight default link stabString String
highlight default link stabComment Comment

let b:current_syntax = 'stab'
